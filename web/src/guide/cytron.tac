// After Cytron, Ferrante, Rosen,
// Wegman and Zadeck (1991).
B0:  if skip() goto BX
B1:  I = 0
     J = 10
     K = 20
     L = 30
B2:  if coin() goto B7
B3:  J = I * 2
     if coin() goto B5
B4:  L = 4
     goto B6
B5:  L = 5
B6:  K = K * 6
     goto B8
B7:  K = K - 7
B8:  show(I, J, K, L)
B9:  if coin() goto B11
B10: L = L / 2
B11: if coin() goto B9
B12: I = I + 1
     if coin() goto B2
BX:  return
