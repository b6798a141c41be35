"""Small files in each agency's format, all holding `wave()` as their first horizontal channel."""

import numpy as np
from support import G, at2_text, wave

VALUES = wave()[1]
GALS = VALUES * 100 * G


def block(values, form, per_row):
    return ["".join(form.format(v) for v in values[i : i + per_row]) for i in range(0, len(values), per_row)]


def filled(count, blank, **places):
    """A header of numbers; `at17=3` sets the seventeenth."""
    return [places.get(f"at{place}", blank) for place in range(1, count + 1)]


def old_peer():
    return at2_text(VALUES).replace("NPTS=    240, DT=   0.0200 SEC,", "240    0.0200    NPTS, DT") + "End of file\n"


def csmip():
    lines = []
    for number, (name, values) in enumerate([("Up", GALS / 2), ("90 Deg", GALS), ("360 Deg", -GALS)], 1):
        lines += ["Corrected accelerogram  12345", "", "Station No. 12345", "Town Hall", f"Chan  {number}: {name}"]
        lines += ["Testville Earthquake"]
        for quantity, unit, data in (("accel", "cm/sec2", values), ("veloc", "cm/sec", values / 9)):
            lines += [f" 240 points of {quantity} data equally spaced at 0.020 sec, in {unit}. (8f10.5)"]
            lines += block(data, "{:10.5f}", 8)
        lines += [f"/& ---------- End of data for channel {number} ----------"]
    return "\n".join(lines)


def smc():
    text = ["2 CORRECTED ACCELEROGRAM", "*", "*", "2003 01 02 Testville", "*", "station = Town Hall component= 90"]
    integers = block(filled(48, -32768, at13=90, at14=90, at16=2, at17=240), "{:10d}", 8)
    reals = block(filled(50, 1.7e38, at2=50.0), "{:15.7E}", 5)
    values = [row.replace("E+0", "E+").replace("E-0", "E-") for row in block(GALS, "{:11.4E}", 8)]
    return "\n".join([*text, *"*****", *integers, *reals, "| a comment", "| 12 34", *values])


def cosmos(kind="Corrected acceleration", unit="cm/sec2(04)"):
    text = [f"{kind}  (Format v01.20 with 13 text lines)", "Record of Testville", "-", "-", "Statn No: 1 Code:TH Hall"]
    return "\n".join(
        [
            *text,
            "Sta Chan   1: 90 Deg",
            " 100 Integer-header values follow on  10 lines, Format= (10I8)",
            *block(filled(100, -999, at54=90), "{:8d}", 10),
            " 100 Real-header values follow on  20 lines, Format= (5F15.6)",
            *block(filled(100, -999.0, at34=0.005, at62=20.0), "{:15.6f}", 5),
            "   0 Comment line(s) follow, each starting with a '|':",
            f"  240 acceleration pts, approx  5 secs, units={unit},Format=(5E16.7)",
            *block(GALS, "{:16.7E}", 5),
            "End-of-data for Chan 1 acceleration",
        ]
    )


def knet(direction="E-W"):
    header = {
        "Origin Time": "2003/01/02 03:04:00",
        "Station Code": "TST001",
        "Sampling Freq(Hz)": "50Hz",
        "Duration Time(s)": "4.8",
        "Dir.": direction,
        "Scale Factor": "3920(gal)/6182761",
        "Memo.": "",
    }
    counts = np.round(GALS * 6182761 / 3920).astype(int) + 12345
    return "\n".join([*(f"{label:18}{value}" for label, value in header.items()), *block(counts, "{:9d}", 8)])


def esm(kind="ACCELERATION"):
    header = {"EVENT_NAME": "", "STATION_CODE": "TH", "SAMPLING_INTERVAL_S": 0.02, "NDATA": 240, "STREAM": "HNE"}
    header |= {"UNITS": "cm/s^2", "DATA_TYPE": kind, "USER1": ""}
    return "\n".join([*(f"{key}: {value}" for key, value in header.items()), *block(GALS, "{:.6f}", 1)])


def geonet():
    text = ["Corrected accelerogram 1", "Site TH", "Town Hall", *"----", "Testville 2003", *"----", "Component N28W"]
    integers = block(filled(40, 0, at34=240, at35=240, at36=240), "{:8d}", 10)
    reals = block(filled(60, 0.0, at26=0.02), "{:8.4f}", 10)
    values = [row for data in (10 * GALS, GALS, GALS / 9) for row in block(data, "{:8.2f}", 10)]
    return "\n".join([*text, *"---", *integers, *reals, *values])


FILES = {
    "PEER AT2": at2_text(VALUES),
    "old PEER AT2": old_peer(),
    "CSMIP V2": csmip(),
    "USGS SMC": smc(),
    "COSMOS V2": cosmos(),
    "COSMOS V1": cosmos("Uncorrected acceleration"),
    "K-NET": knet(),
    "KiK-net as K-NET": knet("5"),
    "ESM ASC": esm(),
    "GeoNet V2A": geonet(),
}
