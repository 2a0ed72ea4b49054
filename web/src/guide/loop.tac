func triangle(n) {
B0: sum = 0
    i = 1
B1: if i > n goto B3
B2: sum = sum + i
    i = i + 1
    goto B1
B3: return sum
}
