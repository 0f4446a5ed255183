#include "runtime/experiments/plain_words.h"

#include "runtime/base/text.h"

static const char PERCENTILE[] =
    "A column headed by a percentage has the value that so many of the runs stay at or below.";

static const PlainWords GLOSSARY[] = {
    {"define", "Scenario", NULL},
    {"name", "Variable", NULL},
    {"time", "Time", NULL},
    {"date", "Date", NULL},
    {"note", "Note", NULL},

    // Samples
    {"mean", "Mean", NULL},
    {"median", "Median", NULL},
    {"sd", "Standard deviation", NULL},
    {"min", "Lowest", NULL},
    {"p025", "2.5%", PERCENTILE},
    {"p05", "5%", PERCENTILE},
    {"p10", "10%", NULL},
    {"p25", "25%", NULL},
    {"p50", "Median", NULL},
    {"p75", "75%", NULL},
    {"p90", "90%", NULL},
    {"p95", "95%", NULL},
    {"p975", "97.5%", NULL},
    {"max", "Highest", NULL},
    {"lower", "Share lower", NULL},
    {"higher", "Share higher", NULL},

    // Decompositions have words of their own, since the published page shows them too.
    {"Verdict", "Verdict", "The chosen inputs make the scenarios. Noise is an effect too small to tell from none."},

    // Searches
    {"input", "Input", NULL},
    {"value", "Best value", NULL},
    {"condition", "Condition", NULL},
    {"low", "Least allowed",
     "The least and the most allowed are the limits that the search was given, and say nothing of how sure the "
     "result is."},
    {"high", "Most allowed", NULL},

    // Fits
    {"5%", "90% interval from", NULL},
    {"95%", "90% interval to", NULL},
    {"with", "With", NULL},
    {"correlation", "Correlation", NULL},
    {"effective", "Effective draws", NULL},
    {"rhat", "Disagreement",
     "The draws come from many separate walks through the inputs' values, called chains. Their disagreement is 1 where "
     "they all found the same range of values, and up to 1.01 is good enough."},
    {"series", "Series", NULL},
    {"count", "Data points", NULL},
    {"r2", "R²", "R² is the share of the data's variance that the fit explains."},
    {"rmse", "Root mean square error", NULL},
    {"mae", "Mean absolute error", NULL},
    {"bias", "Bias", "Bias is the mean of the model less the data."},
    {"scaled", "squared errors, scaled for each series", NULL},
    {"squares", "squared errors", NULL},
    {"normal", "normal errors", NULL},
    {"lognormal", "lognormal errors", NULL},
    {"poisson", "Poisson counts", NULL},
    {"negbin", "negative binomial counts", NULL},
    {"spread", "Spread", "Spread is how far the data are taken to scatter about the model."},
};

PlainWords plain_words_for(const char *key) {
    for (size_t i = 0; i < COUNT_OF(GLOSSARY); i++)
        if (strcmp(GLOSSARY[i].key, key) == 0) return GLOSSARY[i];
    return (PlainWords){.key = key, .words = key};
}
