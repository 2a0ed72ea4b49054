// After Cooper, Harvey and
// Kennedy, A Simple, Fast
// Dominance Algorithm, figure 2.
B5: x = 5
    if coin() goto B3
B4: x = 4
    goto B1
B3: goto B2
B1: print x
B2: print x * x
    goto B1
