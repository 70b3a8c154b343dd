count = int(input())
print(("AB" * count)[:count])
