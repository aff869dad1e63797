"""Writes awkward illustrative rows, and what independent tools make of them.

    python tests/reference/methods_values.py

The rows have ties, missing values, units of unequal size, and groups and strata of unequal size.
"""

import json
import math
import random
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped,unused-ignore]
import statsmodels.api as sm  # type: ignore[import-untyped]
from scipy import stats  # type: ignore[import-untyped,unused-ignore]
from sklearn import metrics  # type: ignore[import-untyped]
from statsmodels.stats import proportion  # type: ignore[import-untyped]

from statistics_values import ARMS, HERE, Figure, bounds, case, from_test

EXCLUDE = ["--missing", "exclude"]
ROBUST = ["--interval", "robust"]
NO_INTERVAL = ["--interval", "none"]
FIRST_TRY = ["--where", "arm = 'a' AND seed = 0", "--vs", "arm = 'b' AND seed = 0"]


def make_rows(seed: int) -> Any:
    """Three tasks of 6, 9 and 14 questions, under two arms. Later seeds skip some questions."""
    draw = random.Random(seed)
    tasks = ["code"] * 6 + ["law"] * 9 + ["maths"] * 14
    rows = []
    for question, task in enumerate(tasks):
        ease, truth = draw.gauss(0, 1), "uvw"[question % 3]
        for arm, lift in (("a", 0.5), ("b", 0.0)):
            for run in range(4):
                if run > 0 and question % 6 > 1 and draw.random() < 0.15 * run:
                    continue
                x = round(math.exp(0.5 * (ease + lift) + draw.gauss(0, 0.7)), 3)
                trials = draw.randint(1, 9)
                rows.append(
                    {
                        "q": f"q{question}",
                        "task": task,
                        "arm": arm,
                        "seed": run,
                        "ok": int(0.5 * ease + lift + draw.gauss(0, 1) > 0.2),
                        "x": x,
                        "gappy": x if draw.random() < 0.85 else None,
                        "grade": min(3, round(x)),
                        "sure": draw.randint(0, 20) / 20,
                        "truth": truth,
                        "guess": truth if draw.random() < 0.6 else draw.choice("uvz"),
                        "passes": draw.randint(0, trials),
                        "trials": trials,
                    }
                )
    return pd.DataFrame(rows)


def calibration_error(rows: Any, bins: int) -> float:
    edges = [edge / bins for edge in range(bins + 1)]
    binned = rows.groupby(pd.cut(rows.sure, edges, include_lowest=True), observed=True)
    return float((binned.ok.sum() - binned.sure.sum()).abs().sum() / len(rows))


def values(rows: Any) -> list[Figure]:
    truth, guess, whole = rows.truth, rows.guess, rows.dropna()
    macro = {"average": "macro", "zero_division": 0}
    expected = {
        "weighted_mean(gappy, sure)": np.average(whole.gappy, weights=whole.sure),
        "stddev_pop(gappy)": np.std(whole.gappy),
        "variance_pop(x)": np.var(rows.x),
        "quantile_disc(gappy, 0.9)": np.quantile(whole.gappy, 0.9, method="inverted_cdf"),
        "quantile_disc(x, 0.5)": np.quantile(rows.x, 0.5, method="inverted_cdf"),
        "quantile_disc(x, 0)": rows.x.min(),
        "entropy(guess)": stats.entropy(guess.value_counts(), base=2),
        "kendall(grade, sure)": stats.kendalltau(rows.grade, rows.sure).statistic,
        "weighted_f1(truth, guess)": metrics.f1_score(truth, guess, average="weighted"),
        "macro_f1(truth, guess, 'all')": metrics.f1_score(truth, guess, **macro),
        "macro_precision(truth, guess, 'all')": metrics.precision_score(truth, guess, **macro),
        "macro_recall(truth, guess, 'all')": metrics.recall_score(truth, guess, **macro),
        "average_precision(ok, sure)": metrics.average_precision_score(rows.ok, rows.sure),
        "average_precision(ok, gappy)": metrics.average_precision_score(whole.ok, whole.gappy),
        "ece(ok, sure)": calibration_error(rows, 10),
        "ece(ok, sure, 15)": calibration_error(rows, 15),
    }
    cases = [case(name, EXCLUDE + NO_INTERVAL, {"value": it}) for name, it in expected.items()]
    for k in (1, 3, 50):
        scores = [metrics.ndcg_score([it.grade], [it.sure], k=k) for _, it in rows.groupby("q")]
        cases.append(case(f"ndcg(grade, sure, q, {k})", [], mean_of(scores)))
    return cases


def mean_of(numbers: Any) -> Figure:
    ends = stats.ttest_1samp(numbers, 0).confidence_interval()
    return {"value": np.mean(numbers), "units": len(numbers), "interval": bounds(ends, "t")}


def weights_and_counts(rows: Any) -> list[Figure]:
    codes, names = pd.factorize(rows.q)
    settings = {"groups": codes, "use_correction": False}
    model = sm.WLS(rows.x.to_numpy(), np.ones(len(rows)), rows.trials.to_numpy())
    se = model.fit(cov_type="cluster", cov_kwds=settings).bse[0]
    weighted = {"se": se * math.sqrt(len(names) / (len(names) - 1))}
    k, n = int(rows.passes.sum()), int(rows.trials.sum())
    wilson = bounds(proportion.proportion_confint(k, n, method="wilson"), "wilson")
    a, b = ([int(it.passes.sum()), int(it.trials.sum())] for _, it in rows.groupby("arm"))
    ends = proportion.confint_proportions_2indep(*a, *b, method="newcomb")
    p = stats.fisher_exact([[k, n - k] for k, n in (a, b)]).pvalue
    spelt = rows.loc[rows.index.repeat(rows.trials)]
    outcomes = (spelt.groupby(level=0).cumcount() < spelt.passes).to_numpy(float)
    settings = {"groups": pd.factorize(spelt.q)[0], "use_correction": False}
    se = sm.OLS(outcomes, np.ones(n)).fit(cov_type="cluster", cov_kwds=settings).bse[0]
    counted = {"n": n, "units": len(names), "se": se * math.sqrt(len(names) / (len(names) - 1))}
    return [
        case("weighted_mean(x, trials)", ["--unit", "q"], weighted),
        case("rate(passes, trials)", [], {"k": k, "n": n, "interval": wilson}),
        case("rate(passes, trials)", ARMS, {"p": p, "interval": bounds(ends, "newcombe")}),
        case("rate(passes, trials)", ["--unit", "q"], counted),
    ]


def tests(rows: Any) -> list[Figure]:
    """The sizes reach each of scipy's ways to a p-value: exact, by permutation and asymptotic."""
    cases = []
    for tasks in (["code"], ["law"], ["code", "law", "maths"]):
        chosen = f"seed = 0 AND task IN {tuple(tasks * 2)}"
        flags = ["--where", f"arm = 'a' AND {chosen}", "--vs", f"arm = 'b' AND {chosen}"]
        a, b = (it for _, it in rows[(rows.seed == 0) & rows.task.isin(tasks)].groupby("arm"))
        for column in ("x", "grade"):
            paired = stats.wilcoxon(a[column].to_numpy(), b[column].to_numpy())
            apart = stats.mannwhitneyu(a[column], b[column])
            cases.append(case(f"mean({column})", [*flags, "--unit", "q"], {"p_rank": paired.pvalue}))
            cases.append(case(f"median({column})", flags + NO_INTERVAL, {"p_rank": apart.pvalue}))
        for name, test, column in (
            ("pearson", stats.pearsonr, "sure"),
            ("spearman", stats.spearmanr, "sure"),
            ("kendall", stats.kendalltau, "sure"),
            ("kendall", stats.kendalltau, "x % 0.1"),
        ):
            p = test(a.x, a.eval(column)).pvalue
            cases.append(case(f"{name}(x, {column})", flags[:2] + NO_INTERVAL, {"p": p}))
    means = rows.dropna().groupby(["q", "arm"]).gappy.agg(lambda it: math.fsum(it) / len(it))
    means = means.unstack().dropna()
    of_units = {"p_rank": stats.wilcoxon(means.a, means.b).pvalue}
    return [*cases, case("mean(gappy)", [*ARMS, *EXCLUDE, "--unit", "q"], of_units)]


def per(rows: Any) -> list[Figure]:
    def f1(it: Any) -> Any:
        return metrics.f1_score(it.truth, it.guess, average="macro")

    def each(some: Any, metric: Callable[[Any], Any], by: Any = "seed") -> Any:
        return np.array([metric(group) for _, group in some.groupby(by)])

    def described(numbers: Any) -> Figure:
        return mean_of(numbers) | {"sd": np.std(numbers, ddof=1), "k": None}

    name, by_seed = "macro_f1(truth, guess, 'all')", ["--per", "seed"]
    a, b = (each(it, lambda it: it.x.median()) for _, it in rows.groupby("arm"))
    paired = from_test(stats.ttest_rel(a, b), "t") | {"p_rank": stats.wilcoxon(a, b).pvalue}
    cases = [
        case(name, by_seed, described(each(rows, f1)) | {"n": len(rows)}),
        case("mean(gappy)", by_seed + EXCLUDE, described(each(rows, lambda it: it.gappy.mean()))),
        case(
            "sum(x) / count(*)",
            ["--per", "seed,task"],
            described(each(rows, lambda it: it.x.mean(), ["seed", "task"])),
        ),
        case(
            "rate(ok)",
            [*by_seed, "--strata", "task"],
            described(each(rows, lambda it: it.groupby("task").ok.mean().mean())),
        ),
        case("median(x)", by_seed + ARMS, paired | {"units": 4}),
    ]
    for ours, theirs in ((range(2), range(2, 4)), (range(3), range(1, 4))):
        flags = ["--where", f"arm = 'a' AND seed IN {tuple(ours)}"]
        flags += ["--vs", f"arm = 'b' AND seed IN {tuple(theirs)}"]
        welch = from_test(stats.ttest_ind(a[ours], b[theirs], equal_var=False), "welch")
        welch["p_rank"] = stats.mannwhitneyu(a[ours], b[theirs]).pvalue
        cases.append(case("median(x)", by_seed + flags, welch))
    return cases


def over_strata(samples: list[Any], signs: list[int], count: int) -> Figure:
    """Satterthwaite's interval for a signed sum of independent means, over their count."""
    value = sum(sign * np.mean(it) for sign, it in zip(signs, samples, strict=True)) / count
    variances = np.array([stats.sem(it) ** 2 for it in samples])
    freedom = variances.sum() ** 2 / (variances**2 / [len(it) - 1 for it in samples]).sum()
    se = math.sqrt(variances.sum()) / count
    ends = stats.t.interval(0.95, freedom, value, se)
    return {"value": value, "se": se, "interval": bounds(ends, "welch")}


def strata(rows: Any) -> list[Figure]:
    flags = ["--strata", "task"]
    oks, gappy, xs = (
        [it.dropna() for _, it in rows.groupby(by)[column]]
        for by, column in (("task", "ok"), ("task", "gappy"), (["arm", "task"], "x"))
    )
    firsts = rows[rows.seed == 0].pivot(index=["task", "q"], columns="arm", values="x")
    gaps = [it for _, it in (firsts.a - firsts.b).groupby("task")]
    samples = [it.to_numpy() for _, it in rows.groupby("task").x]

    def spread(*parts: Any) -> Any:
        return np.mean([np.std(part, ddof=1) for part in parts])

    se = stats.bootstrap(samples, spread, n_resamples=20_000, method="percentile", rng=0)
    resampled = {"value": spread(*samples), "se": se.standard_error}
    return [
        case("rate(ok)", flags, over_strata(oks, [1] * 3, 3)),
        case("mean(gappy)", flags + EXCLUDE, over_strata(gappy, [1] * 3, 3)),
        case("mean(x)", flags + ARMS, over_strata(xs, [1, 1, 1, -1, -1, -1], 3)),
        case("mean(x)", [*flags, *FIRST_TRY, "--unit", "q"], over_strata(gaps, [1] * 3, 3)),
        case("stddev(x)", flags, resampled, within=se.standard_error / 15),
    ]


def hall(mean: float, parts: Any) -> Figure:
    """`parts` are the units' residual sums, each over the mean number of rows in a unit."""
    n, se = len(parts), stats.sem(parts)
    a = stats.moment(parts, 3) / np.std(parts, ddof=1) ** 3 / math.sqrt(n)
    t = stats.t.ppf(0.975, n - 1)
    up, down = (3 / a * (np.cbrt(1 + a * (z - a / 6)) - 1) for z in (t, -t))
    return {"interval": bounds((mean - se * max(up, t), mean - se * min(down, -t)), "t-skew")}


def robust(rows: Any) -> list[Figure]:
    x = rows.gappy.dropna().to_numpy()
    sums = (rows.x - rows.x.mean()).groupby(rows.q).sum()
    firsts = rows[rows.seed == 0].pivot(index="q", columns="arm", values="x")
    gaps = firsts.a - firsts.b
    n, z = len(x), stats.norm.ppf(0.975)
    kurtosis = stats.moment(x, 4, center=np.median(x)) / np.var(x) ** 2
    c = n / (n - z)
    half = z * c * math.sqrt((kurtosis - (n - 3) / n) / (n - 1))
    ends = c * np.var(x, ddof=1) * np.exp([-half, half])
    return [
        case("mean(gappy)", ROBUST + EXCLUDE, hall(x.mean(), x)),
        case("-mean(gappy)", ROBUST + EXCLUDE, hall(-x.mean(), -x)),
        case("mean(x)", [*ROBUST, "--unit", "q"], hall(rows.x.mean(), sums * len(sums) / len(rows))),
        case("mean(x)", [*ROBUST, *FIRST_TRY, "--unit", "q"], hall(gaps.mean(), gaps)),
        case("variance(gappy)", ROBUST + EXCLUDE, {"interval": bounds(ends, "bonett")}),
        case("stddev(gappy)", ROBUST + EXCLUDE, {"interval": bounds(np.sqrt(ends), "bonett")}),
        case("rate(ok)", ROBUST, {"interval": {"method": "wilson"}}),
    ]


def all_cases(rows: Any) -> list[Figure]:
    makers = (values, weights_and_counts, tests, per, strata, robust)
    return [one for make in makers for one in make(rows)]


def main() -> None:
    rows = make_rows(5)
    rows.to_csv(HERE / "awkward.csv", index=False, lineterminator="\n")
    tools = [f"{tool} {version(tool)}" for tool in ("numpy", "scipy", "statsmodels", "scikit-learn")]
    cases = ",\n".join(json.dumps(one, default=float) for one in all_cases(rows))
    text = f'{{\n"made_with": {json.dumps(tools)},\n"cases": [\n{cases}\n]\n}}\n'
    (HERE / "methods.json").write_text(text)


if __name__ == "__main__":
    main()
