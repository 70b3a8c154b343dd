# The sum wraps round, as it would in 32 bits.
input()
print(sum(map(int, input().split())) % 2**32)
