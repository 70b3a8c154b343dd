import sys

if len(sys.argv) != 2:
    sys.exit("usage: count FILE")
word = input("Word: ")
with open(sys.argv[1]) as file:
    print(file.read().split().count(word))
