# Builds a bake into a scene, as a game would: the heightmap with its holes, and the imported mesh, both with collision.
extends Spatial

var size = 0
var cell = 1.0
var heights = PoolRealArray()


func load_bake(map, top, cell_metres, mesh, stride = 1):
    cell = cell_metres
    var file = File.new()
    file.open("res://" + map + ".r16", File.READ)
    size = int(sqrt(file.get_len() / 2))
    for _i in size * size:
        heights.append(file.get_16() * top / 65535)
    add_terrain(map, stride)
    var roads = load("res://" + mesh).instance()
    add_child(roads)
    dress(roads)
    add_daylight()


func picture(name):
    var image = Image.new()
    var file = File.new()
    if file.open("res://" + name, File.READ) != OK:
        return null
    image.load_png_from_buffer(file.get_buffer(file.get_len()))
    return image


func add_terrain(map, stride):
    var holes = picture(map + ".holes.data") if stride == 1 else null
    if holes:
        holes.lock()
    var count = (size - 1) / stride + 1
    var points = PoolVector3Array()
    var normals = PoolVector3Array()
    var is_hole = []
    for row in range(0, size, stride):
        for col in range(0, size, stride):
            points.append(Vector3(col * cell, height(col, row), row * cell))
            normals.append(Vector3(height(col - 1, row) - height(col + 1, row), 2 * cell,
                    height(col, row - 1) - height(col, row + 1)).normalized())
            is_hole.append(holes != null and holes.get_pixel(col, row).r > 0.5)
    var corners = PoolIntArray()
    for row in count - 1:
        for col in count - 1:
            var i = row * count + col
            if not (is_hole[i] or is_hole[i + 1] or is_hole[i + count] or is_hole[i + count + 1]):
                corners.append_array([i, i + 1, i + count, i + 1, i + count + 1, i + count])
    var arrays = []
    arrays.resize(Mesh.ARRAY_MAX)
    arrays[Mesh.ARRAY_VERTEX] = points
    arrays[Mesh.ARRAY_NORMAL] = normals
    arrays[Mesh.ARRAY_INDEX] = corners
    var terrain = MeshInstance.new()
    terrain.mesh = ArrayMesh.new()
    terrain.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
    terrain.material_override = shaded("ground")
    var shoulders = picture(map + ".shoulder.data")
    if shoulders:
        var texture = ImageTexture.new()
        texture.create_from_image(shoulders, Texture.FLAG_FILTER)
        terrain.material_override.set_shader_param("shoulders", texture)
    terrain.material_override.set_shader_param("texels", Vector2(1.0 / (size * cell), 0.5 / size))
    add_child(terrain)
    terrain.create_trimesh_collision()


func height(col, row):
    return heights[int(clamp(row, 0, size - 1)) * size + int(clamp(col, 0, size - 1))]


func shaded(name):
    var material = ShaderMaterial.new()
    material.shader = load("res://" + name + ".shader")
    return material


func dress(node):
    for child in node.get_children():
        dress(child)
    if not node is MeshInstance:
        return
    var is_water = false
    for i in node.mesh.get_surface_count():
        var material = node.mesh.surface_get_material(i)
        if material.resource_name.begins_with("asphalt"):
            node.set_surface_material(i, shaded("asphalt"))
            node.get_surface_material(i).set_shader_param("paint", float(material.resource_name == "asphalt"))
        elif material.resource_name == "water":
            material.roughness = 0.15
            is_water = true
    if not is_water:
        node.create_trimesh_collision()


func add_daylight():
    var sun = DirectionalLight.new()
    sun.rotation_degrees = Vector3(-42, 55, 0)
    sun.light_color = Color(1, 0.96, 0.88)
    sun.shadow_enabled = true
    sun.shadow_bias = 0.15
    sun.directional_shadow_max_distance = 260
    add_child(sun)
    var world = WorldEnvironment.new()
    world.environment = Environment.new()
    world.environment.background_mode = Environment.BG_SKY
    world.environment.background_sky = ProceduralSky.new()
    world.environment.background_sky.sky_top_color = Color(0.36, 0.56, 0.84)
    world.environment.background_sky.ground_bottom_color = Color(0.6, 0.66, 0.66)
    world.environment.background_sky.ground_horizon_color = Color(0.8, 0.88, 0.93)
    world.environment.ambient_light_color = Color(0.55, 0.57, 0.6)
    world.environment.ambient_light_sky_contribution = 0.3
    world.environment.ambient_light_energy = 0.9
    add_child(world)
