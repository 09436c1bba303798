"""Distributions that look installed once their folder is on the path."""


def plant(site, name, *, version="1.0", requires=(), source=""):
    module = name.replace("-", "_").lower()
    info = site / f"{module}-{version}.dist-info"
    info.mkdir(parents=True)
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    (info / "METADATA").write_text("\n".join([*fields, *(f"Requires-Dist: {each}" for each in requires)]))
    (info / "RECORD").write_text(f"{module}.py,,\n")
    (site / f"{module}.py").write_text(source)
