// An index of 32 bits wraps where ours would not, so the run is refused.
// RUN: run
module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32>>} {
  func.func @main() -> index {
    %width = index.sizeof
    return %width : index
  }
}

// check: error: not supported
// sameln: index has 32 bits
