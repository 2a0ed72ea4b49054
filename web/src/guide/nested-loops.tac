func pairs(n) {
B0: count = 0
    i = 0
B1: if i >= n goto B6
B2: j = 0
B3: if j >= i goto B5
B4: count = count + 1
    j = j + 1
    goto B3
B5: i = i + 1
    goto B1
B6: return count
}
