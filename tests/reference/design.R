# Stores the results of R's survey package on a synthetic stratified, clustered and weighted sample.
# Run it in this folder: Rscript design.R
library(survey)
options(survey.lonely.psu = "adjust")
set.seed(1)
psu <- rep(1:24, times = sample(5:12, 24, replace = TRUE))
n <- length(psu)
mood <- rnorm(24)[psu] + rnorm(n)
data <- data.frame(
  stratum = c(rep(1:3, length.out = 23), 4)[psu], psu = psu, weight = round(rgamma(n, 4, 4), 3),
  group = sample(0:1, n, replace = TRUE), answer = findInterval(mood, c(-0.7, 0.6)), score = round(5 + mood, 1),
  other = findInterval(mood / 3 + rnorm(n), c(-0.8, 0, 0.8))
)
data$score[sample(n, 20)] <- NA
write.csv(data, "design.csv", row.names = FALSE, na = "")

designs <- list(
  weights = svydesign(~1, weights = ~weight, data = data),
  strata = svydesign(~1, strata = ~stratum, weights = ~weight, data = data),
  clusters = svydesign(~psu, weights = ~weight, data = data),
  both = svydesign(~psu, strata = ~stratum, weights = ~weight, data = data)
)
results <- lapply(designs, function(design) {
  design <- update(design, top = as.numeric(answer == 2))
  measures <- lapply(c(share = "top", mean = "score"), function(name) {
    model <- as.formula(paste("~", name))
    by <- svyby(model, ~group, design, svymean, na.rm = TRUE, covmat = name == "top")
    difference <- svyglm(as.formula(paste(name, "~ group")), design)
    list(
      overall = unname(SE(svymean(model, design, na.rm = TRUE))[1]), means = unname(rev(coef(by))),
      errors = unname(rev(SE(by))), difference = unname(SE(difference)[2])
    )
  })
  # The difference of two groups' shares and its error: two that exclude each other, and two that overlap.
  pairs <- lapply(list(apart = data$other == 2, overlapping = data$group == 1), function(second) {
    design$variables$a <- as.numeric(data$other == 1)
    design$variables$b <- as.numeric(second)
    design <- update(design, top_a = top * a, top_b = top * b)
    gap <- svycontrast(svytotal(~ top_a + a + top_b + b, design), quote(top_a / a - top_b / b))
    unname(c(coef(gap), SE(gap)))
  })
  test <- svychisq(~ answer + other, design)
  c(measures, pairs, list(rao_scott = unname(c(test$statistic, test$parameter, test$p.value))))
})
jsonlite::write_json(results, "design.json", digits = NA, auto_unbox = TRUE)
