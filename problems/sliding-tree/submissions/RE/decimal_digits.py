"""Reads the tiles as decimal digits, but they are hexadecimal."""
n, limit = map(int, input().split())
tiles = [[int(digit) for digit in input()] for _ in range(n)]
print()
