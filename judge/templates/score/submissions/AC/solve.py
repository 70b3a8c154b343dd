# The largest number first, each onto the lighter heap.
heaps = [""] * int(input())
sums = {"A": 0, "B": 0}
for place, number in sorted(enumerate(map(int, input().split())), key=lambda pair: -pair[1]):
    heaps[place] = min(sums, key=sums.__getitem__)
    sums[heaps[place]] += number
print("".join(heaps))
