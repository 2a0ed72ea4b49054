// After Cooper and Torczon,
// Engineering a Compiler.
B0: i = 0
B1: a = read()
    c = read()
    if a > c goto B5
B2: b = 2
    c = 20
    d = 200
B3: y = a * b
    z = c - d
    i = i + 1
    if i < 8 goto B1
B4: return
B5: a = 5
    d = read()
    if a == d goto B8
B6: d = 6
B7: b = 7
    goto B3
B8: c = 8
    goto B7
