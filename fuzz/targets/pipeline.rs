#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| phiground_fuzz::check_pipeline(text));
