// The source of shop.ll.br and shop-g.ll.br, which are clang 22's output compressed with Brotli:
//
//   clang++ -O0 -S -emit-llvm shop.cpp -o - | brotli > shop.ll.br
//   clang++ -O0 -S -emit-llvm -g -fdebug-compilation-dir=. -fno-discard-value-names shop.cpp -o - | brotli > shop-g.ll.br

#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

struct Order {
  std::string customer;
  int cents;
};

int total(const std::vector<Order>& orders) {
  int sum = 0;
  for (const Order& order : orders) sum += order.cents;
  return sum;
}

int largest(const std::vector<Order>& orders) {
  int best = 0;
  for (unsigned i = 0; i < orders.size(); ++i) best = std::max(best, orders[i].cents);
  return best;
}

std::map<std::string, int> by_customer(std::vector<Order> orders) {
  std::stable_sort(orders.begin(), orders.end(), [](auto& a, auto& b) { return a.cents < b.cents; });
  std::sort(orders.begin(), orders.end(), [](auto& a, auto& b) { return a.customer < b.customer; });
  std::map<std::string, int> sums;
  for (auto& order : orders) sums[order.customer] += order.cents;
  return sums;
}

int ask() {
  int limit = 0;
  int tries = 0;
  while (std::scanf("%d", &limit) != 1 && tries < 3) ++tries;
  return limit;
}

int main() {
  std::vector<Order> orders;
  orders.push_back({"someone", ask()});
  orders.resize(ask());
  return total(orders) + largest(orders) + by_customer(orders).size();
}
