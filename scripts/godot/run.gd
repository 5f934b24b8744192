# Loads the bake that job.json names, drives a body along its roads, and saves its views. It exits with 1 if the body
# sticks, or leaves the surface.
extends SceneTree

const SPEED = 14.0
const RADIUS = 1.2


func read_json(name):
    var file = File.new()
    file.open("res://" + name, File.READ)
    return parse_json(file.get_as_text())


func vector(list):
    return Vector3(list[0], list[1], list[2])


# A point every metre of a road of a frozen design, on the map.
func line_of(design, id, span):
    var curve = Curve3D.new()
    curve.bake_interval = 1.0
    for road in design.roads:
        if road.id != id:
            continue
        for point in road.points:
            if min(point[0], point[2]) > 5 and max(point[0], point[2]) < span - 5:
                curve.add_point(vector(point))
    return curve.get_baked_points()


func drive(id, line):
    var body = KinematicBody.new()
    var shape = CollisionShape.new()
    shape.shape = SphereShape.new()
    shape.shape.radius = RADIUS
    body.add_child(shape)
    body.translation = line[0] + Vector3.UP * (RADIUS + 0.05)
    root.add_child(body)
    var next = 1
    var furthest = 0.0
    for step in int(line.size() * 60 * 1.5 / SPEED):
        if step % 200 == 0:
            yield(self, "physics_frame")
        var ahead = line[next] - body.translation
        ahead.y = 0
        body.move_and_slide(ahead.normalized() * SPEED, Vector3.UP)
        body.move_and_collide(Vector3.DOWN * 0.2)
        var under = Geometry.get_closest_point_to_segment_uncapped(body.translation + Vector3.DOWN * RADIUS, line[next - 1], line[next])
        furthest = max(furthest, abs(body.translation.y - RADIUS - under.y))
        next += int(ahead.length() < 1)
        if next == line.size():
            break
    body.queue_free()
    print("%s: driven %d of %d m, at most %.2f m off its surface" % [id, next, line.size(), furthest])
    return next == line.size() and furthest < 0.15


func _initialize():
    yield(self, "idle_frame")
    var job = read_json("job.json")
    var level = load("res://level.gd").new()
    root.add_child(level)
    level.load_bake(job.map, job.top, job.cell, job.mesh, int(job.get("stride", 1)))
    var camera = Camera.new()
    camera.far = 3000
    root.add_child(camera)

    var is_driven = true
    for id in job.get("drive", []):
        var line = line_of(read_json(job.design), id, (level.size - 1) * job.cell)
        is_driven = yield(drive(id, line), "completed") and is_driven
    for view in job.views:
        var from = vector(view.from)
        camera.near = clamp(from.distance_to(vector(view.to)) / 60, 0.2, 5)
        camera.fov = view.get("fov", 50)
        camera.look_at_from_position(from, vector(view.to), Vector3.UP)
        for _frame in 3:
            yield(VisualServer, "frame_post_draw")
        var image = root.get_texture().get_data()
        image.flip_y()
        image.save_png("res://" + view.name + ".png")
    quit(0 if is_driven else 1)
