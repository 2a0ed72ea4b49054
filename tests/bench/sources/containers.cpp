// Real C++: the standard library's templates, with exceptions and long names.

#include <algorithm>
#include <map>
#include <regex>
#include <string>
#include <vector>

std::vector<std::string> repeated_words(const std::string &text) {
  std::map<std::string, int> counts;
  const std::regex word("\\w+");
  for (std::sregex_iterator match(text.begin(), text.end(), word), end; match != end; ++match)
    counts[match->str()]++;
  std::vector<std::string> words;
  for (const auto &[name, count] : counts)
    if (count > 1) words.push_back(name);
  std::stable_sort(words.begin(), words.end(), [&](auto &a, auto &b) { return counts[a] > counts[b]; });
  return words;
}
