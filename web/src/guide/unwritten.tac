func bonus(sales) {
  if sales > 100 {
    extra = sales / 10
  }
  return extra
}
