// After SSA-based Compiler
// Design, on construction.
Br: goto BA
BA: if coin() goto BC
BB: y = 1
    x = 2
    goto BD
BC: t = x + 1
    x = y * 2
    y = t - 3
    if coin() goto BE
BD: x = x + y
    if coin() goto BA
BE: return x
