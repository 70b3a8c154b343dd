word = input("Word: ")
print(0)
