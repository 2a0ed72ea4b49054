// After Appel, Modern Compiler
// Implementation, chapter 19.
B1: i = 3
    j = 3
    k = 40
B2: if k <= 0 goto B4
B3: if j > 9 goto B6
B5: j = i * 2
    k = k - 1
    goto B7
B6: j = k / 2
    k = k - 5
B7: goto B2
B4: return j
