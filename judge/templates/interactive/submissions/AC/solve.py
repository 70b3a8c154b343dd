for _ in range(int(input())):
    low, high, reply = 1, 10**9, ""
    while reply != "correct":
        guess = (low + high) // 2
        print(guess, flush=True)
        reply = input()
        low, high = (guess + 1, high) if reply == "higher" else (low, guess - 1)
