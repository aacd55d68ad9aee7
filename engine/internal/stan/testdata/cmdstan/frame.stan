// Each line of cases.txt runs in place of the last comment.
functions {
  real huber(real x, real k) {
    if (abs(x) < k) return x ^ 2 / 2;
    return k * (abs(x) - k / 2);
  }
  real first_above(vector x, real limit) {
    real seen = 0;
    for (e in x) {
      if (e > limit) {
        if (e > 2 * limit) return e * seen;
        seen += 10;
      } else seen += e;
    }
    return seen;
  }
  real root(real x) {
    if (x < 0) reject("negative: ", x);
    return sqrt(x);
  }
  int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
  real twice(real x) { return 2 * x; }
  real twice(int x) { return 200 * x; }
  vector twice(vector x) { return x + x; }
  real shifted_lpdf(real y, real mu) { return normal_lupdf(y | mu + 1, 2); }
  real counts_lpmf(array[] int y, real rate) { return poisson_lupmf(y | rate); }
  void prior_lp(real x) {
    if (x > 0) { x ~ normal(0, 3); return; }
    target += x;
  }
}
data { int which; }
transformed data {
  array[3] int n = {0, 3, 12}, trials = {4, 3, 20}, bits = {0, 1, 1}, pick = {3, 1, 3};
  vector[3] d = [0.25, 0.5, 0.875]';
  matrix[3, 3] X = [[1, 2, -1], [0.5, 0, 3], [-2, 1.5, 0.25]];
  vector[40] grid = linspaced_vector(40, -2, 3);
}
parameters {
  real a, b;
  real<lower=0> s;
  real<lower=0, upper=1> p;
  vector[3] v;
  vector<lower=0>[3] w;
  vector<lower=0, upper=1>[3] q;
  simplex[3] theta;
  matrix[2, 3] M;
  real<upper=a> below;
  real<lower=below, upper=a + s> between;
  vector<offset=a, multiplier=w>[3] scaled;
  row_vector<lower=d', upper=positive_infinity()>[3] floors;
  ordered[3] o;
  array[2] positive_ordered[2] po;
  sum_to_zero_vector[3] z;
  array[2] simplex[4] shares;
  array[2] matrix[2, 2] blocks;
}
model {
  // CASE
}
