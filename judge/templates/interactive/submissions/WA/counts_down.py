input()
for guess in range(10**9, 0, -1):
    print(guess, flush=True)
    input()
