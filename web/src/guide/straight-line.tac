func price(net) {
  total = net
  total = total + 5
  tax = total / 10
  total = total + tax
  return total
}
