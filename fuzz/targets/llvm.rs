#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| phiground_fuzz::check_reader(text, phiground::Language::Llvm));
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    phiground_fuzz::mutate(data, size, max_size, seed)
});
