"""Small files in each agency's format, all holding `wave()` as their first horizontal channel."""

import io
import zipfile
from pathlib import Path

import numpy as np
from support import G, at2_text, wave

import physics
from physics.ground.shaking import shake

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


def station(channels, event="Testville Earthquake"):
    """A corrected CSMIP file for each (number, direction, location, scale)."""
    return [
        "\n".join(
            [
                *("Corrected accelerogram  12345", "Uncorrected Accelerogram Data", "Station No. 12345", "Town Hall"),
                *(f"Chan {number:2}: {direction:26}Location: {location:30}", event),
                " 240 points of accel data equally spaced at 0.020 sec, in cm/sec2. (8f10.3)",
                *block(scale * GALS, "{:10.3f}", 8),
                "/&",
            ]
        )
        for number, direction, location, scale in channels
    ]


def headers_of_numbers(integers=16):
    return [*block(filled(100, 0, at27=90, at28=12080), "{:5d}", integers)[:7], *block([0.5] * 50, "{:10.3f}", 8)]


def pairs(values, times=None, indent=""):
    """In tenths of g. From 100 s on, the fields run together."""
    times = 98 + 0.02 * np.arange(len(values)) if times is None else times
    return [indent + row for row in block(np.column_stack([times, 10 * values]).ravel(), "{:7.3f}", 10)]


def volume_1(agency="Testville Earthquake", paired=False):
    lines = []
    for number, (name, values) in enumerate([("Z", VALUES / 2), ("EW", VALUES), ("NS", -VALUES)], 1):
        lines += ["Uncorrected Accelerogram Data     Processed: 01/02/03", "0301021", "01/02/2003 03:04:05 (GMT)", ""]
        lines += [
            "Station No. 12345",
            "Viña Town Hall",
            f"Chan  {number}: {name}       (Sta Chn:  {number})",
            agency,
            "",
        ]
        lines += ["Instr Period = .0391 sec", "No. of Points =    240  Record Length =  4.800 sec"]
        lines += [f"Units of uncor accel are sec and {'g/10' if paired else 'g'}.     Max = .3 g", "RMS = .01 g"]
        announced = [" 240 Accelerogram points at 50 pts/sec in units of g.       Format: (8f9.6)"]
        lines += [*headers_of_numbers(), *(pairs(values) if paired else announced + block(values, "{:9.6f}", 8))]
        lines += [f"/&  ----------  End of data for channel {number}  ----------"]
    return "\n".join(lines)


def usc(corrected=False, times=None):
    text = ["TESTVILLE EARTHQUAKE", "JAN 2, 2003", "IBB1", "STATION USC# 1", "1 HALL RD.", "COMP N08W", "TESTVILLE", ""]
    text += ["INSTR PERIOD = .038 SEC", "NO. OF POINTS =    240      DURATION =   4.780 SEC", "UNITS ARE SEC AND G/10"]
    lines = [
        "FILE     0 OF UNCORRECTED ACCELEROGRAM DATA OF VOLUME I:",
        *(f"{row:72}{len(row)}" for row in text),
        "RMS",
    ]
    if not corrected:
        return "\n".join([*lines, *headers_of_numbers(), *pairs(VALUES, times, " ")])
    lines = ["CORRECTED ACCELEROGRAM  IIBB1 COMP N08W   FILE   0", *lines, "PEAK ACCELERATION = 300.0  CMS/SEC/SEC"]
    for quantity, unit, data in (("ACC", "CM/SEC/SEC", GALS), ("VEL", "CM/SEC", GALS / 9)):
        lines += [f"   240 POINTS OF {quantity} DATA EQUALLY SPACED AT   .020 SEC.  IN UNITS {unit}"]
        lines += block(data, "{:10.3f}", 8)
    return "\n".join(lines)


def bhrc():
    lines = []
    for name, values in (("L1", VALUES), ("V2", VALUES / 2), ("T3", -VALUES)):
        lines += [
            "* VOL1DS FILE:  1234/01",
            "Inst Type = SSA-2",
            "Origin Time : 2003/01/02   03:04:05",
            "",
            name[0],
            "",
        ]
        lines += [f"COMP {name}", "Town Hall                 Station   37.4 N 45.8 E", "Epicenter", "INSTR PERIOD"]
        lines += ["NO. OF POINTS =    240      DURATION =   4.800", "UNITS ARE SECONDS AND G/10", ""]
        lines += [*headers_of_numbers(14), *block(10 * values, "{:13.6E}", 10), "/&"]
    return "\n".join(lines)


def rows(*columns, form="{:10.4f}", joint=""):
    return [joint.join(map(form.format, row)) for row in zip(*columns, strict=True)]


def cwa():
    header = ["#Origin Time(GMT+08): 2003/01/02-03:04:05", "", "#StationCode: TH", "#RecordLength(sec): 5"]
    header += ["#SampleRate(Hz): 50", "#AmplitudeUnit:  gal. DCoffset(corr)", "#AmplitudeMAX. U:    1.1~   -1.0"]
    header += ["#DataSequence: Time U(+); N(+); E(+)", "#Data: 4F10.3 "]
    return "\n".join([*header, *rows(wave()[0], GALS / 2, GALS, -GALS)])


def jma():
    header = ["SITE CODE= 9ZZ試験町役場（仮）,32.7,130.8, 14,6.5", " LAT.=  32.7914", " LON.= 130.8166"]
    header += [" SAMPLING RATE= 50Hz", " UNIT  = gal(cm/s/s)", "INITIAL TIME = 2003 01 02 03 04 05", " NS,EW,UD"]
    return "\n".join([*header, *rows(GALS, -GALS, GALS / 2, form="{:.3f}", joint=",")])


def afad():
    header = {"PLACE": "TOWN HALL", "EARTHQUAKE DATE": "2003/01/02 03:04:05 (GMT)", "STATION ALTITUDE (m)": 66}
    header |= {"NUMBER OF DATA": 240, "SAMPLING INTERVAL (sec)": 0.02, "RAW PGA VALUES (gal)": "(N-S) 1.3 (E-W) 1.2"}
    lines = [*(f"{key:24}: {value}" for key, value in header.items()), "Copyright", "     N-S       E-W       U-D"]
    return "\n".join([*lines, *rows(GALS, -GALS, GALS / 2)])


def unam(names="       V;+     N90E;     N00E;"):
    header = {"NOMBRE DE LA ESTACION": "TOWN HALL", "COORDENADAS DE LA ESTACION": "18.5 LAT. N", "": "101.9 LONG. W"}
    header |= {"ORIENTACION C1-C6 (rumbo;orientacion)": "/V;+/N90E;/N00E;", "ESC. COMPLETA DE SENSORES, (g)": "/2/2/2"}
    header |= {"VEL. DE MUESTREO, C1-C6 (muestras/s)": "/50/50/50", "INTERVALO DE MUESTREO, C1-C6, (s)": "/0.02/0.02"}
    header |= {"FECHA DEL SISMO [GMT]": "2003/01/02", "NUM. TOTAL DE MUESTRAS, C1-C6": "/240/240/240"}
    header |= {"UNIDADES DE LOS DATOS": "Gal (cm/s/s)", "FACTOR DE DECIMACION": 1}
    rule, channels = "---------+" * 8, "".join(f"   CANAL-{number}" for number in range(1, 9))
    lines = ["*" * 80, *(f"{key:39}: {value}" for key, value in header.items()), "=" * 80, "COMENTARIOS:", *[""] * 14]
    return "\n".join([*lines, "DATOS DE ACELERACION:", rule, channels, names, rule, *rows(GALS / 2, GALS, -GALS)])


def old_itaca(orientation="NS", quantity="Accelaration time series in m/s/s"):
    header = {"Event Date & Time": "2003-01-02 03:04:05", "Station Code / Name": "1 / Town Hall"}
    header |= {"Orientation": orientation, "Filter Cut-off Frequency (Hz)": "0.100 - 50.000"}
    header |= {"Time Increment (s)": 0.02, "Number of Data": 240, "PGA (m/s/s)": "2.9E+00"}
    return "\n".join(
        [*(f"{key:30}: {own}" for key, own in header.items()), quantity, *block(G * VALUES, "{:14.7E}", 5)]
    )


def smc(paired=False, **places):
    series = np.column_stack([wave()[0], GALS]).ravel() if paired else GALS
    text = [
        "1 UNCORRECTED ACCELEROGRAM" if paired else "2 CORRECTED ACCELEROGRAM",
        "*",
        "*",
        "2003 01 02 Testville",
        "*",
        "station = Town Hall component= 90",
    ]
    integers = block(filled(48, -32768, at13=90, at14=90, at16=2, at17=len(series), **places), "{:10d}", 8)
    reals = block(filled(50, 1.7e38, at2=1.7e38 if paired else 50.0), "{:15.7E}", 5)
    values = [row.replace("E+0", "E+").replace("E-0", "E-") for row in block(series, "{:11.4E}", 8)]
    return "\n".join([*text, *"*****", *integers, *reals, "| a comment", "| 12 34", *values])


def cosmos(kind="Corrected acceleration", unit="cm/sec2(04)", values=GALS, location=""):
    text = [f"{kind}  (Format v01.20 with 13 text lines)", "Record of Testville", "-", "-", "Statn No: 1 Code:TH Hall"]
    return "\n".join(
        [
            *text,
            f"Sta Chan   1: 90 Deg (Rcrdr Chan  1) Location: {location}",
            " 100 Integer-header values follow on  10 lines, Format= (10I8)",
            *block(filled(100, -999, at54=90), "{:8d}", 10),
            " 100 Real-header values follow on  20 lines, Format= (5F15.6)",
            *block(filled(100, -999.0, at34=0.005, at62=20.0), "{:15.6f}", 5),
            "   0 Comment line(s) follow, each starting with a '|':",
            f"  240 acceleration pts, approx  5 secs, units={unit},Format=(5E16.7)",
            *block(values, "{:16.7E}", 5),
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


def geonet(corrected=True):
    text = [
        "Corrected accelerogram 1" if corrected else "Uncorrected accelerogram 1",
        "Site TH",
        "Town Hall",
        *"----",
        "Testville 2003",
        *"----",
        "Component N28W",
    ]
    integers = block(filled(40, 0, at34=240, at35=240 * corrected, at36=240 * corrected), "{:8d}", 10)
    reals = block(filled(60, 0.0, at26=0.02), "{:8.4f}", 10)
    series = (10 * GALS, GALS, GALS / 9) if corrected else (10 * GALS,)
    values = [row for data in series for row in block(data, "{:8.2f}", 10)]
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
    "GeoNet V1A": geonet(corrected=False),
    "CSMIP V1": volume_1(),
    "USGS SMC V1": smc(paired=True),
    "USC V2": usc(corrected=True),
    "BHRC V1": bhrc(),
    "CWA": cwa(),
    "JMA": jma(),
    "AFAD": afad(),
    "UNAM ASA": unam(),
    "old ITACA": old_itaca(),
}
# These round to a ten-thousandth of g.
PAIRED = {"CSMIP V1": volume_1(paired=True), "RENADIC V1": volume_1("RENADIC", paired=True), "USC V1": usc()}


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def saved(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def columns(header, *scales, dt=0.02):
    """A table of time and of `wave()` at each scale."""
    series = (dt * np.arange(len(VALUES)), *(scale * VALUES for scale in scales))
    return "\n".join([*filter(None, [header]), *rows(*series, form="{:.9g}", joint=",")]) + "\n"


def shaken(file, **ground):
    """The multiples of `wave()` that shake x, y and z, and the warnings as one text."""
    rock = shake(physics.load(file, {"ground": ground}).ground, None)
    scales = VALUES @ rock.acceleration[: len(VALUES)] / (G * VALUES @ VALUES)
    return (scales.round(2) + 0.0).tolist(), " ".join(rock.cautions)
