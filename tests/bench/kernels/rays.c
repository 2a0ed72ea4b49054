// Rays against spheres: doubles, and small structs that are passed and copied by value.

#include <math.h>
#include <stdio.h>

enum { SPHERES = 12, SIDE = 450 };

typedef struct { double x, y, z; } Vector;
typedef struct { Vector centre; double radius; } Sphere;

static double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static Vector scaled(Vector v, double factor) { return (Vector){v.x * factor, v.y * factor, v.z * factor}; }

static double hit(Sphere sphere, Vector ray) {
  double along = dot(sphere.centre, ray);
  double inside = sphere.radius * sphere.radius - dot(sphere.centre, sphere.centre) + along * along;
  return inside < 0 ? 100 : along - sqrt(inside);
}

int main(void) {
  Sphere scene[SPHERES];
  for (int i = 0; i < SPHERES; i++) scene[i] = (Sphere){{i % 4 - 1.5, i / 4 - 1.0, 6 + i % 3}, 0.3 + i * 0.03};
  double depth = 0;
  for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
    Vector ray = {(double)(pixel % SIDE) / SIDE - 0.5, (double)(pixel / SIDE) / SIDE - 0.5, 1};
    ray = scaled(ray, 1 / sqrt(dot(ray, ray)));
    double nearest = 100;
    for (int i = 0; i < SPHERES; i++) {
      double distance = hit(scene[i], ray);
      if (distance < nearest) nearest = distance;
    }
    depth += nearest;
  }
  printf("%.6f\n", depth);
}
