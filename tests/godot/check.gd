# Carries out the jobs of jobs.json, and writes what Godot found to results.json.
extends SceneTree

func _initialize() -> void:
	var jobs: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json"))
	var results := {}
	await process_frame
	for name in jobs:
		results[name] = await call(jobs[name].do, jobs[name])
	FileAccess.open("res://results.json", FileAccess.WRITE).store_string(JSON.stringify(results, "", false, true))
	quit()

func cell_of(pair: Array) -> Vector2i:
	return Vector2i(pair[1], pair[0])

func finite(number: float) -> Variant:
	return number if number < INF else null

func viewport_with(node: Node, size: Array) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(size[0], size[1])
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.add_child(node)
	root.add_child(viewport)
	return viewport

func save_picture(viewport: SubViewport, path: String) -> void:
	await process_frame
	await RenderingServer.frame_post_draw
	viewport.get_texture().get_image().save_png(path)

func inspect(job: Dictionary) -> Dictionary:
	var map: Node2D = load(job.scene).instantiate()
	var viewport := viewport_with(map, job.size)
	await save_picture(viewport, job.scene + ".png")
	await physics_frame
	await physics_frame
	var found := {"tiles": [], "markers": [], "bodies": [], "areas": []}
	var layers := map.find_children("*", "TileMapLayer", false)
	for layer in layers:
		for cell in layer.get_used_cells():
			var tile: TileData = layer.get_cell_tile_data(cell)
			if tile.get_custom_data("terrain"):
				found.tiles.append([cell.y, cell.x, tile.get_custom_data("terrain"), finite(tile.get_custom_data("cost"))])
	var grid: TileMapLayer = layers[0]
	for marker in map.find_children("*", "Marker2D"):
		var cell := grid.local_to_map(grid.to_local(marker.position))
		var gap: float = marker.position.distance_to(grid.to_global(grid.map_to_local(cell)))
		found.markers.append([marker.get_meta("name"), cell.y, cell.x, gap])
	var query := PhysicsPointQueryParameters2D.new()
	query.collide_with_areas = true
	query.collision_mask = 1
	for row in map.get_meta("size").y:
		for col in map.get_meta("size").x:
			query.position = grid.to_global(grid.map_to_local(Vector2i(col, row))) + Vector2(0.3, 0.7)
			for hit in viewport.find_world_2d().direct_space_state.intersect_point(query):
				if hit.collider is Area2D:
					found.areas.append([hit.collider.get_index(), row, col])
				else:
					found.bodies.append([row, col])
	viewport.free()
	return found

func light(job: Dictionary) -> bool:
	var map: Node2D = load(job.scene).instantiate()
	var darkness := CanvasModulate.new()
	darkness.color = Color.BLACK
	var white := Image.create(1024, 1024, false, Image.FORMAT_RGBA8)
	white.fill(Color.WHITE)
	var lamp := PointLight2D.new()
	lamp.texture = ImageTexture.create_from_image(white)
	lamp.shadow_enabled = true
	lamp.position = map.get_node("Markers/start").position
	map.add_child(darkness)
	map.add_child(lamp)
	var viewport := viewport_with(map, job.size)
	await save_picture(viewport, job.scene + ".png")
	viewport.free()
	return true

# Each stroke is painted on the layer of its name, which is added if the scene has none.
func paint(job: Dictionary) -> Dictionary:
	var map: Node2D = load(job.scene).instantiate() if job.has("scene") else Node2D.new()
	var tile_set: TileSet = map.get_child(0).tile_set if job.has("scene") else load(job.tile_set)
	map.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	var viewport := viewport_with(map, job.size)
	for stroke in job.strokes:
		if not map.has_node(stroke.terrain):
			var added := TileMapLayer.new()
			added.name = stroke.terrain
			added.tile_set = tile_set
			added.y_sort_enabled = true
			map.add_child(added)
		var layer: TileMapLayer = map.get_node(stroke.terrain)
		var cells: Array[Vector2i] = []
		cells.assign(stroke.cells.map(cell_of))
		for group in tile_set.get_terrain_sets_count():
			for terrain in tile_set.get_terrains_count(group):
				if tile_set.get_terrain_name(group, terrain) == stroke.terrain:
					layer.call("set_cells_terrain_" + stroke.mode, cells, group, terrain, job.ignores_empty)
	await save_picture(viewport, job.picture)
	var found := {}
	for stroke in job.strokes:
		var layer: TileMapLayer = map.get_node(stroke.terrain)
		found[stroke.terrain] = []
		for cell in layer.get_used_cells():
			var tile := layer.get_cell_tile_data(cell)
			if tile.get_custom_data("terrain") == stroke.terrain:
				found[stroke.terrain].append([cell.y, cell.x, tile.get_custom_data("mask")])
	viewport.free()
	return found

func price(job: Dictionary) -> Array:
	var map: Node2D = load(job.scene).instantiate()
	var router = load("res://router.gd").new(map)
	var steps := []
	for step in router.costs:
		if router.costs[step] < INF:
			steps.append([step.y, step.x, step.w, step.z, router.costs[step]])
	map.free()
	return steps

# The manual's scene: the map as World, a Unit, and the manual's script, which prints the cost.
func walk(job: Dictionary) -> Array:
	var game := Node2D.new()
	var map: Node2D = load(job.scene).instantiate()
	var unit := Node2D.new()
	map.name = "World"
	map.position = Vector2(300, -40)
	unit.name = "Unit"
	game.add_child(map)
	game.add_child(unit)
	game.set_script(load("res://game.gd"))
	Engine.time_scale = 50
	root.add_child(game)
	var cost: float = await game.arrived
	Engine.time_scale = 1
	var gap := unit.global_position.distance_to(map.get_node("Markers/goal").global_position)
	await process_frame
	game.free()
	return [cost, gap]
