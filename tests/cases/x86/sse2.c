#include <emmintrin.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PS _mm_castsi128_ps
#define PD _mm_castsi128_pd

// Every vector travels in the same way, and a function with one operand ignores the second.
#define CHECK(name, expression)                                      \
  do {                                                               \
    for (int trial = 0; trial < 2000; trial++) {                     \
      __m128i a = sample(), b = sample();                            \
      __typeof__(expression) name(__m128i, __m128i);                 \
      __typeof__(expression) got = name(a, b), wanted = expression;  \
      if (memcmp(&got, &wanted, sizeof got)) return puts(#name), 1;  \
    }                                                                \
    count++;                                                         \
  } while (0)

static double edge(void) {
  static const double edges[] = {0, -0.0, 1.5, 2.5, -2.5, 3e9, 2147483647.5, -2147483648.5, INFINITY, NAN};
  return edges[rand() % 10];
}

static __m128i sample(void) {
  int kind = rand() % 5;
  if (kind == 0) return _mm_castps_si128(_mm_set_ps(edge(), edge(), edge(), edge()));
  if (kind == 1) return _mm_castpd_si128(_mm_set_pd(edge(), edge()));
  if (kind == 2) return _mm_set_epi64x(rand(), rand() % 40);
  __v16qi bytes;
  for (int i = 0; i < 16; i++) bytes[i] = kind == 3 ? rand() : "\x00\x7f\x80\xff"[rand() % 4];
  return (__m128i)bytes;
}

// The processor may lack SSSE3.
static __m128i look_up(__m128i table, __m128i indices) {
  __v16qi bytes = (__v16qi)indices;
  for (int i = 0; i < 16; i++) bytes[i] = bytes[i] < 0 ? 0 : ((__v16qi)table)[bytes[i] & 15];
  return (__m128i)bytes;
}

int main(void) {
  int count = 0;
  CHECK(pmovmskb, _mm_movemask_epi8(a));
  CHECK(movmsk_ps, _mm_movemask_ps(PS(a)));
  CHECK(psll_w, _mm_sll_epi16(a, b));
  CHECK(psra_d, _mm_sra_epi32(a, b));
  CHECK(psrli_q, _mm_srli_epi64(a, 7));
  CHECK(psrai_w, _mm_srai_epi16(a, 16));
  CHECK(pmulh_w, _mm_mulhi_epi16(a, b));
  CHECK(pmulhu_w, _mm_mulhi_epu16(a, b));
  CHECK(pmadd_wd, _mm_madd_epi16(a, b));
  CHECK(pavg_b, _mm_avg_epu8(a, b));
  CHECK(psad_bw, _mm_sad_epu8(a, b));
  CHECK(packssdw, _mm_packs_epi32(a, b));
  CHECK(packuswb, _mm_packus_epi16(a, b));
  CHECK(pshuf_b, look_up(a, b));
  CHECK(min_ps, _mm_min_ps(PS(a), PS(b)));
  CHECK(max_sd, _mm_max_sd(PD(a), PD(b)));
  CHECK(cmp_ss, _mm_cmpnlt_ss(PS(a), PS(b)));
  CHECK(ucomineq_sd, PD(a)[0] != PD(b)[0]);
  CHECK(cvtps2dq, _mm_cvtps_epi32(PS(a)));
  CHECK(cvttpd2dq, _mm_cvttpd_epi32(PD(a)));
  CHECK(cvttss2si, _mm_cvttss_si32(PS(a)));
  CHECK(cvtpd2ps, _mm_cvtpd_ps(PD(a)));
  CHECK(maskmov, a & _mm_cmplt_epi8(b, _mm_setzero_si128()));
  printf("%d intrinsics agree\n", count);
}
