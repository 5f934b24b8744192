"""Turns a generated network's GeoJSON into formats that GDAL does not write, for the benchmark."""
import json
import math


def as_csv(geojson: str) -> str:
    rows = [f"{number},{feature['properties']['tier']},{x},{y}\n"
            for number, feature in enumerate(json.loads(geojson)["features"])
            for x, y in feature["geometry"]["coordinates"]]
    return "id,tier,x,y\n" + "".join(rows)


def as_overpass(geojson: str) -> str:
    """The GeoJSON is in longitude and latitude."""
    ways = [{"type": "way", "id": number, "tags": {"tier": feature["properties"]["tier"]},
             "geometry": [{"lon": x, "lat": y} for x, y in feature["geometry"]["coordinates"]]}
            for number, feature in enumerate(json.loads(geojson)["features"], 1)]
    return json.dumps({"elements": ways})


def as_opendrive(geojson: str) -> str:
    """The GeoJSON holds solved centre lines. Each segment becomes a line with an even grade."""
    lane = '<lane id="{}" type="driving"><width sOffset="0" a="2.5"/></lane>'
    lanes = f'<laneSection s="0"><left>{lane.format(1)}</left><right>{lane.format(-1)}</right></laneSection>'
    roads = []
    for number, feature in enumerate(json.loads(geojson)["features"]):
        points = feature["geometry"]["coordinates"]
        s, plan, heights = 0.0, [], []
        for (x, y, z), (next_x, next_y, next_z) in zip(points, points[1:]):
            length, heading = math.hypot(next_x - x, next_y - y), math.atan2(next_y - y, next_x - x)
            plan.append(f'<geometry s="{s}" x="{x}" y="{y}" hdg="{heading}" length="{length}"><line/></geometry>')
            heights.append(f'<elevation s="{s}" a="{z}" b="{(next_z - z) / max(length, 0.001)}"/>')
            s += length
        roads.append(f'<road id="{number}" length="{s}"><planView>{"".join(plan)}</planView>'
                     f'<elevationProfile>{"".join(heights)}</elevationProfile><lanes>{lanes}</lanes></road>')
    return f'<OpenDRIVE>{"".join(roads)}</OpenDRIVE>'
