"""The library of named models. To add a model, add a record to `LIBRARY`."""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from lsqgui.messages import mark_for_translation

MAX_PEAKS = 10


class Peak(NamedTuple):
    """The names of one peak's parameters."""

    height: str
    centre: str
    width: str
    fwhm: float  # for a width of 1


@dataclass(frozen=True)
class NamedModel:
    name: str
    title: str
    formula: str
    example: tuple[float, ...]  # typical values for x in [0, 10], in formula order
    derived: dict[str, str] = field(default_factory=dict)  # quantities to report, with errors
    aliases: str = ""  # aliases, separated by spaces
    peaks: tuple[Peak, ...] = ()
    limits: dict[str, tuple[float, float]] = field(default_factory=dict)  # default bounds
    domain: str = ""  # "temperature" for kelvin, or "logarithmic" for a peak in ln x
    mirror: str = ""  # the model with the opposite asymmetry
    is_ranked: bool = True  # False for a variant of another model


_HALF_LIFE = mark_for_translation("half-life")
_TIME_CONSTANT = mark_for_translation("time constant")
_FWHM = mark_for_translation("FWHM")
_AREA = mark_for_translation("area")
_PERIOD = mark_for_translation("period")
_FREQUENCY = mark_for_translation("frequency")
_EC50 = mark_for_translation("EC50")
_RATE_QUANTITIES = {_HALF_LIFE: "ln(2)/k", _TIME_CONSTANT: "1/k"}
_WAVE_QUANTITIES = {_PERIOD: "2*pi/abs(omega)", _FREQUENCY: "abs(omega)/(2*pi)"}
# Formula, FWHM and area of each peak shape; # is the placeholder for the peak number.
_PEAK_TEMPLATES = {
    "gaussian": (
        "a#*exp(-((x-mu#)/sigma#)^2/2)",
        "sqrt(8*ln(2))*abs(sigma#)",
        "sqrt(2*pi)*a#*abs(sigma#)",
    ),
    "lorentzian": ("a#/(1+((x-mu#)/gamma#)^2)", "2*abs(gamma#)", "pi*a#*abs(gamma#)"),
}

_GAUSSIAN_FWHM = math.sqrt(8 * math.log(2))
_PEAK_WIDTHS = {"gaussian": ("sigma", _GAUSSIAN_FWHM), "lorentzian": ("gamma", 2.0)}


def _create_peak(shape: str, suffix: str = "") -> Peak:
    width, fwhm = _PEAK_WIDTHS[shape]
    return Peak("a" + suffix, "mu" + suffix, width + suffix, fwhm)


def _create_peak_model(shape: str, title: str, aliases: str) -> NamedModel:
    formula, width, area = (text.replace("#", "") for text in _PEAK_TEMPLATES[shape])
    derived = {_FWHM: width, _AREA: area}
    names = (_create_peak(shape),)
    return NamedModel(shape, title, formula + "+c", (3, 5, 1, 0.5), derived, aliases, names)


def create_multi_peak_model(shape: str, count: int) -> NamedModel:
    """Return a model of `count` peaks on a linear baseline, named as in gaussians:3."""
    terms = []
    derived = dict[str, str]()
    example = list[float]()
    for i in range(1, count + 1):
        formula, width, area = (text.replace("#", str(i)) for text in _PEAK_TEMPLATES[shape])
        terms.append(formula)
        derived |= {f"{_FWHM} {i}": width, f"{_AREA} {i}": area}
        example += [3 - i % 2, 10 * i / (count + 1), 1.3 / (count + 1)]
    title = (
        mark_for_translation("Gaussian peaks")
        if shape == "gaussian"
        else mark_for_translation("Lorentzian peaks")
    )
    formula = "+".join(terms) + "+c+m*x"
    names = tuple(_create_peak(shape, str(i)) for i in range(1, count + 1))
    return NamedModel(
        f"{shape}s:{count}", title, formula, (*example, 0.5, 0.03), derived, peaks=names
    )


LIBRARY = (
    NamedModel(
        "exponential-growth",
        mark_for_translation("Exponential growth"),
        "a*exp(k*x)",
        (1, 0.3),
        {mark_for_translation("doubling time"): "ln(2)/k"},
        "growth exponential exp",
    ),
    NamedModel(
        "exponential-decay",
        mark_for_translation("Exponential decay"),
        "a*exp(-k*x)+c",
        (3, 0.5, 0.5),
        _RATE_QUANTITIES,
        "decay exp-decay",
    ),
    NamedModel(
        "exponential-saturation",
        mark_for_translation("Exponential saturation"),
        "a*(1-exp(-k*x))",
        (3, 0.5),
        _RATE_QUANTITIES,
        "saturation association",
    ),
    NamedModel(
        "double-decay",
        mark_for_translation("Double exponential decay"),
        "a1*exp(-k1*x)+a2*exp(-k2*x)+c",
        (2, 0.25, 3, 2.5, 0.3),
        {f"{_HALF_LIFE} 1": "ln(2)/k1", f"{_HALF_LIFE} 2": "ln(2)/k2"},
        "double-exponential biexponential double-exponential-decay",
    ),
    NamedModel(
        "stretched-exponential",
        mark_for_translation("Stretched exponential"),
        "a*exp(-(x/tau)^beta)",
        (3, 3, 0.6),
        {_HALF_LIFE: "tau*ln(2)^(1/beta)"},
        "kohlrausch",
    ),
    NamedModel(
        "rise-and-decay",
        mark_for_translation("Rise and decay"),
        "a*(exp(-k1*x)-exp(-k2*x))",
        (4, 0.3, 1.5),
        {mark_for_translation("peak time"): "ln(k2/k1)/(k2-k1)", _AREA: "a*(1/k1-1/k2)"},
        "bateman",
    ),
    NamedModel(
        "power",
        mark_for_translation("Power law"),
        "a*x^b",
        (1, 1.7),
        aliases="power-law allometric",
    ),
    NamedModel(
        "power-offset", mark_for_translation("Power law with offset"), "a*x^b+c", (1, 0.5, 1)
    ),
    NamedModel(
        "logarithm",
        mark_for_translation("Logarithm"),
        "a*ln(x)+b",
        (1, 2),
        aliases="log logarithmic",
    ),
    NamedModel(
        "reciprocal", mark_for_translation("Reciprocal"), "a/x+b", (1, 1), aliases="inverse"
    ),
    NamedModel(
        "rational", mark_for_translation("Rational, linear"), "(a+b*x)/(1+c*x)", (4, 0.5, 0.8)
    ),
    NamedModel(
        "rational-quadratic",
        mark_for_translation("Rational, quadratic"),
        "(a0+a1*x+a2*x^2)/(1+b1*x+b2*x^2)",
        (1, 0.6, 0.03, -0.3, 0.06),
    ),
    _create_peak_model("gaussian", mark_for_translation("Gaussian peak"), "gauss normal"),
    _create_peak_model("lorentzian", mark_for_translation("Lorentzian peak"), "lorentz cauchy"),
    NamedModel(
        "pseudo-voigt",
        mark_for_translation("Pseudo-Voigt peak"),
        "a*(eta/(1+4*((x-mu)/w)^2)+(1-eta)*exp(-4*ln(2)*((x-mu)/w)^2))+c",
        (3, 0.5, 5, 2, 0.5),
        {_FWHM: "abs(w)", _AREA: "a*abs(w)*(eta*pi+(1-eta)*sqrt(pi/ln(2)))/2"},
        "voigt",
        (Peak("a", "mu", "w", 1.0),),
        {"eta": (0.0, 1.0)},
    ),
    NamedModel(
        "log-normal",
        mark_for_translation("Log-normal peak"),
        "a*exp(-(ln(x/mu)/sigma)^2/2)",
        (3, 2.5, 0.55),
        {
            _FWHM: "2*mu*sinh(abs(sigma)*sqrt(2*ln(2)))",
            _AREA: "sqrt(2*pi)*a*mu*abs(sigma)*exp(sigma^2/2)",
        },
        peaks=(_create_peak("gaussian"),),
        domain="logarithmic",
    ),
    create_multi_peak_model("gaussian", 2),
    create_multi_peak_model("lorentzian", 2),
    NamedModel(
        "sine",
        mark_for_translation("Sine"),
        "a*sin(omega*x+phi)+c",
        (2, 1.6, 0.5, 1),
        _WAVE_QUANTITIES,
        "sin sinusoid",
    ),
    NamedModel(
        "damped-sine",
        mark_for_translation("Damped sine"),
        "a*exp(-k*x)*sin(omega*x+phi)+c",
        (3, 0.3, 2.5, 0.5, 1),
        _WAVE_QUANTITIES
        | {_HALF_LIFE: "ln(2)/k", mark_for_translation("quality factor"): "abs(omega)/(2*k)"},
    ),
    NamedModel(
        "logistic",
        mark_for_translation("Logistic"),
        "a/(1+exp(-k*(x-x0)))",
        (3, 1.2, 5),
        {mark_for_translation("steepest slope"): "a*k/4"},
        "sigmoid",
    ),
    NamedModel(
        "boltzmann",
        mark_for_translation("Boltzmann sigmoid"),
        "bottom+(top-bottom)/(1+exp((x0-x)/w))",
        (1, 3, 5, 0.7),
    ),
    NamedModel(
        "gompertz",
        mark_for_translation("Gompertz"),
        "a*exp(-exp(-k*(x-x0)))",
        (3, 0.8, 3.5),
        {mark_for_translation("steepest slope"): "a*k/e"},
    ),
    NamedModel(
        "weibull",
        mark_for_translation("Weibull"),
        "a*(1-exp(-(x/scale)^shape))",
        (3, 4.5, 2.5),
        {mark_for_translation("median"): "scale*ln(2)^(1/shape)"},
    ),
    NamedModel(
        "error-function",
        mark_for_translation("Error-function step"),
        "a*erf((x-x0)/w)+c",
        (1.5, 5, 1.5, 2),
        aliases="step",
    ),
    NamedModel(
        "4pl",
        mark_for_translation("Dose-response, 4PL"),
        "bottom+(top-bottom)/(1+(ec50/x)^hill)",
        (0.5, 3, 3.5, 3),
        {_EC50: "ec50"},
        "dose-response",
    ),
    NamedModel(
        "4pl-log",
        mark_for_translation("Dose-response, 4PL on log dose"),
        "bottom+(top-bottom)/(1+10^((logec50-x)*hill))",
        (0.5, 3, 5, 0.6),
        {_EC50: "10^logec50"},
        is_ranked=False,
    ),
    NamedModel(
        "5pl",
        mark_for_translation("Dose-response, 5PL"),
        "bottom+(top-bottom)/(1+(c/x)^hill)^s",
        (0.5, 3, 4, 4, 0.6),
        {_EC50: "c/(2^(1/s)-1)^(1/hill)"},
        limits={"s": (0.0, math.inf)},
        mirror="5pl-mirrored",
    ),
    NamedModel(
        "5pl-mirrored",
        mark_for_translation("Dose-response, mirrored 5PL"),
        "top-(top-bottom)/(1+(x/c)^hill)^s",
        (3, 0.5, 3, 4, 0.6),
        {_EC50: "c*(2^(1/s)-1)^(1/hill)"},
        limits={"s": (0.0, math.inf)},
        mirror="5pl",
        is_ranked=False,
    ),
    NamedModel("hill", mark_for_translation("Hill"), "vmax/(1+(k/x)^n)", (3, 3, 2.2), {_EC50: "k"}),
    NamedModel(
        "michaelis-menten",
        mark_for_translation("Michaelis-Menten"),
        "vmax*x/(km+x)",
        (3, 1.5),
        {mark_for_translation("initial slope"): "vmax/km"},
        "langmuir mm",
    ),
    NamedModel(
        "substrate-inhibition",
        mark_for_translation("Substrate inhibition"),
        "vmax*x/(km+x+x^2/ki)",
        (6, 1.5, 3),
        {mark_for_translation("optimum"): "sqrt(km*ki)"},
    ),
    NamedModel(
        "arrhenius",
        mark_for_translation("Arrhenius"),
        "a*exp(-ea/(8.314462618*x))",
        (9, 100),
        domain="temperature",
    ),
    NamedModel(
        "broken-line",
        mark_for_translation("Broken line"),
        "y0+where(x<x0,m1,m2)*(x-x0)",
        (2, 4.5, 0.1, 0.7),
        aliases="piecewise-linear segmented",
    ),
)


def _normalise_name(name: str) -> str:
    return re.sub(r"(?<=\w\w)[-–](?=\w\w)|[\s_]", "", name.casefold())


def parse_peak_count(name: str) -> int | None:
    """Return N for a `name` such as gaussians:N, else None."""
    match = re.fullmatch(r"(?:gaussian|lorentzian|peak)s:?(\d{1,9})", _normalise_name(name))
    return int(match[1]) if match else None


def find_model(name: str) -> NamedModel | None:
    """Look up a model by name, title or alias, ignoring case and hyphens."""
    key = _normalise_name(name)
    if (count := parse_peak_count(name)) is not None:
        shape = "lorentzian" if key.startswith("lorentzian") else "gaussian"
        return create_multi_peak_model(shape, count) if 1 <= count <= MAX_PEAKS else None
    names = ((m, map(_normalise_name, (m.name, m.title, *m.aliases.split()))) for m in LIBRARY)
    return next((model for model, keys in names if key in keys), None)
