<abi-corpus version='2.1' soname='libmeshtool.so.1'>
<elf-variable-symbols>
<elf-symbol name='abi_mt_attribute' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_attribute_difference' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_attribute_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_blob_job' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_blob_write' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_bounds' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_bounds_visitor' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_check' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_check_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_context' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_device' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_device_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_device_open' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_diagnostic' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_diff' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_diff_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_difference' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_difference_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_error_limit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_escape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_format' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_format_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_format_of_path' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_index_format' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_indexed_mesh' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_indexed_mesh_build' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_indexed_mesh_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_input' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_joint' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_kernel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_kernel_available' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_layout_add_buffer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_layout_attributes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_layout_default' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_layout_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_layout_validate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_material' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_mesh_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_mismatch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_add_animation' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_attributes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_bake_keeping_joints' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_bake_rest_pose' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_extract' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_flip_winding' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_for_each_pose' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_generate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_material' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_material_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_optimize' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_place' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_read_animation' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_read_rig' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_rig' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_select' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_set_normals' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_set_primitive' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_simplify' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_subdivide' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_weld' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_write' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_model_write_rig' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_normals' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_obj_batch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_obj_callback' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_obj_list' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_obj_parse' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_obj_statement' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_obj_statement_kind' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_obj_weight' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_pack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_parallel_for' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_part' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_path_safe_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_placement' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_pool' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_pool_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_pool_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_pool_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_pose_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_pose_visitor' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_poses' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_poses_add_frames' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_poses_add_rest' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_poses_add_time' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_poses_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_poses_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_poses_evaluate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_poses_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_poses_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_poses_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_poses_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_primitive' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_property' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_read_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_render' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_render_mode' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_render_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_rig' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_rig_animation_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_rig_animation_duration' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_rig_animation_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_rig_find_animation' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_rig_joint' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_rig_joint_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_rig_morph_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_rig_morph_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_rule' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_rule_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_rule_level' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_select_by' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_selector' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_severity' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_shape_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_skin' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_skin_bounds' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_skin_job' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_skin_method' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_skinner' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_skinner_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_skinner_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_skinner_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_status' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_submesh' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_suggestion' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_suggestion_offer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_summarize' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_summarize_quickly' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_summary' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_summary_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_target' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_task' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_text_escape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_texture' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_texture_mode' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_tolerance' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_transaction' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_transaction_begin' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_transaction_cancel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_transaction_commit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_transaction_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_transaction_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_transaction_write' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_transform' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_uv_origin' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_vertex_attribute' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_vertex_descriptor' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_vertex_format' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_vertex_format_describe' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_vertex_format_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_vertex_format_on_target' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_view' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
<elf-symbol name='abi_mt_write_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
</elf-variable-symbols>
<abi-instr address-size='64' path='probe.c' language='LANG_C11'>
<type-decl name='bool' size-in-bits='8' id='1'/>
<type-decl name='char' size-in-bits='8' id='2'/>
<array-type-def dimensions='1' type-id='3' size-in-bits='192' id='4'>
<subrange length='3' type-id='5' id='6'/>
</array-type-def>
<type-decl name='double' size-in-bits='64' id='7'/>
<array-type-def dimensions='1' type-id='7' size-in-bits='192' id='8'>
<subrange length='3' type-id='5' id='6'/>
</array-type-def>
<enum-decl name='mt_attribute' id='9'>
<underlying-type type-id='10'/>
<enumerator name='MT_NO_ATTRIBUTE' value='0'/>
<enumerator name='MT_POSITION' value='1'/>
<enumerator name='MT_NORMAL' value='2'/>
<enumerator name='MT_TANGENT' value='3'/>
<enumerator name='MT_BITANGENT' value='4'/>
<enumerator name='MT_TEXCOORD' value='5'/>
<enumerator name='MT_TEXCOORD1' value='6'/>
<enumerator name='MT_COLOR' value='7'/>
<enumerator name='MT_JOINTS' value='8'/>
<enumerator name='MT_WEIGHTS' value='9'/>
<enumerator name='MT_SOURCE_INDEX' value='10'/>
</enum-decl>
<enum-decl name='mt_escape' id='11'>
<underlying-type type-id='10'/>
<enumerator name='MT_ESCAPE_INVALID' value='0'/>
<enumerator name='MT_ESCAPE_CONTROL' value='1'/>
</enum-decl>
<enum-decl name='mt_format' id='12'>
<underlying-type type-id='10'/>
<enumerator name='MT_FORMAT_AUTO' value='0'/>
<enumerator name='MT_FORMAT_OBJ' value='1'/>
<enumerator name='MT_FORMAT_MTL' value='2'/>
<enumerator name='MT_FORMAT_GLTF' value='3'/>
<enumerator name='MT_FORMAT_GLB' value='4'/>
<enumerator name='MT_FORMAT_PMX' value='5'/>
<enumerator name='MT_FORMAT_PMD' value='6'/>
<enumerator name='MT_FORMAT_PLY' value='7'/>
<enumerator name='MT_FORMAT_STL' value='8'/>
<enumerator name='MT_FORMAT_MESHBIN' value='9'/>
<enumerator name='MT_FORMAT_BIN' value='10'/>
</enum-decl>
<enum-decl name='mt_index_format' id='13'>
<underlying-type type-id='10'/>
<enumerator name='MT_INDEX_AUTO' value='0'/>
<enumerator name='MT_INDEX_UINT16' value='1'/>
<enumerator name='MT_INDEX_UINT32' value='2'/>
</enum-decl>
<enum-decl name='mt_kernel' id='14'>
<underlying-type type-id='10'/>
<enumerator name='MT_KERNEL_AUTO' value='0'/>
<enumerator name='MT_KERNEL_SCALAR' value='1'/>
<enumerator name='MT_KERNEL_AVX2' value='2'/>
<enumerator name='MT_KERNEL_NEON' value='3'/>
</enum-decl>
<enum-decl name='mt_normals' id='15'>
<underlying-type type-id='10'/>
<enumerator name='MT_NORMALS_SMOOTH' value='0'/>
<enumerator name='MT_NORMALS_FLAT' value='1'/>
<enumerator name='MT_NORMALS_NONE' value='2'/>
</enum-decl>
<enum-decl name='mt_obj_list' id='16'>
<underlying-type type-id='10'/>
<enumerator name='MT_OBJ_V' value='0'/>
<enumerator name='MT_OBJ_VT' value='1'/>
<enumerator name='MT_OBJ_VN' value='2'/>
<enumerator name='MT_OBJ_LIST_COUNT' value='3'/>
</enum-decl>
<enum-decl name='mt_obj_statement_kind' id='17'>
<underlying-type type-id='10'/>
<enumerator name='MT_OBJ_ELEMENTS' value='0'/>
<enumerator name='MT_OBJ_OBJECT' value='1'/>
<enumerator name='MT_OBJ_GROUPS' value='2'/>
<enumerator name='MT_OBJ_MATERIAL' value='3'/>
<enumerator name='MT_OBJ_SMOOTHING' value='4'/>
<enumerator name='MT_OBJ_LIBRARIES' value='5'/>
<enumerator name='MT_OBJ_COMMENT' value='6'/>
</enum-decl>
<enum-decl name='mt_primitive' id='18'>
<underlying-type type-id='10'/>
<enumerator name='MT_TRIANGLES' value='0'/>
<enumerator name='MT_LINES' value='1'/>
<enumerator name='MT_POINTS' value='2'/>
</enum-decl>
<enum-decl name='mt_render_mode' id='19'>
<underlying-type type-id='10'/>
<enumerator name='MT_RENDER_SOLID' value='0'/>
<enumerator name='MT_RENDER_WIREFRAME' value='1'/>
<enumerator name='MT_RENDER_POINTS' value='2'/>
<enumerator name='MT_RENDER_SUBMESHES' value='3'/>
<enumerator name='MT_RENDER_NORMALS' value='4'/>
<enumerator name='MT_RENDER_WEIGHTS' value='5'/>
</enum-decl>
<enum-decl name='mt_rule_level' id='20'>
<underlying-type type-id='10'/>
<enumerator name='MT_RULE_OFF' value='0'/>
<enumerator name='MT_RULE_WARN' value='1'/>
<enumerator name='MT_RULE_DENY' value='2'/>
</enum-decl>
<enum-decl name='mt_select_by' id='21'>
<underlying-type type-id='10'/>
<enumerator name='MT_SELECT_MATERIAL' value='0'/>
<enumerator name='MT_SELECT_OBJECT' value='1'/>
<enumerator name='MT_SELECT_GROUP' value='2'/>
</enum-decl>
<enum-decl name='mt_severity' id='22'>
<underlying-type type-id='10'/>
<enumerator name='MT_WARNING' value='0'/>
<enumerator name='MT_ERROR' value='1'/>
</enum-decl>
<enum-decl name='mt_shape' id='23'>
<underlying-type type-id='10'/>
<enumerator name='MT_SHAPE_PLANE' value='0'/>
<enumerator name='MT_SHAPE_BOX' value='1'/>
<enumerator name='MT_SHAPE_SPHERE' value='2'/>
<enumerator name='MT_SHAPE_HEMISPHERE' value='3'/>
<enumerator name='MT_SHAPE_ICOSAHEDRON' value='4'/>
<enumerator name='MT_SHAPE_CYLINDER' value='5'/>
<enumerator name='MT_SHAPE_CONE' value='6'/>
<enumerator name='MT_SHAPE_CAPSULE' value='7'/>
</enum-decl>
<enum-decl name='mt_skin_method' id='24'>
<underlying-type type-id='10'/>
<enumerator name='MT_SKIN_AUTO' value='0'/>
<enumerator name='MT_SKIN_LINEAR' value='1'/>
<enumerator name='MT_SKIN_DUAL_QUATERNION' value='2'/>
</enum-decl>
<enum-decl name='mt_status' id='25'>
<underlying-type type-id='10'/>
<enumerator name='MT_OK' value='0'/>
<enumerator name='MT_BAD_REQUEST' value='1'/>
<enumerator name='MT_INVALID_INPUT' value='2'/>
<enumerator name='MT_IO_ERROR' value='3'/>
<enumerator name='MT_OUT_OF_MEMORY' value='4'/>
</enum-decl>
<enum-decl name='mt_target' id='26'>
<underlying-type type-id='10'/>
<enumerator name='MT_TARGET_ANY' value='0'/>
<enumerator name='MT_TARGET_METAL' value='1'/>
<enumerator name='MT_TARGET_WEBGPU' value='2'/>
<enumerator name='MT_TARGET_VULKAN' value='3'/>
<enumerator name='MT_TARGET_D3D12' value='4'/>
</enum-decl>
<enum-decl name='mt_texture_mode' id='27'>
<underlying-type type-id='10'/>
<enumerator name='MT_TEXTURES_REBASE' value='0'/>
<enumerator name='MT_TEXTURES_KEEP' value='1'/>
<enumerator name='MT_TEXTURES_COPY' value='2'/>
</enum-decl>
<enum-decl name='mt_uv_origin' id='28'>
<underlying-type type-id='10'/>
<enumerator name='MT_UV_AS_SOURCE' value='0'/>
<enumerator name='MT_UV_BOTTOM_LEFT' value='1'/>
<enumerator name='MT_UV_TOP_LEFT' value='2'/>
</enum-decl>
<enum-decl name='mt_vertex_format' id='29'>
<underlying-type type-id='10'/>
<enumerator name='MT_NO_FORMAT' value='0'/>
<enumerator name='MT_UINT8' value='1'/>
<enumerator name='MT_UINT8X2' value='2'/>
<enumerator name='MT_UINT8X3' value='3'/>
<enumerator name='MT_UINT8X4' value='4'/>
<enumerator name='MT_SINT8' value='5'/>
<enumerator name='MT_SINT8X2' value='6'/>
<enumerator name='MT_SINT8X3' value='7'/>
<enumerator name='MT_SINT8X4' value='8'/>
<enumerator name='MT_UNORM8' value='9'/>
<enumerator name='MT_UNORM8X2' value='10'/>
<enumerator name='MT_UNORM8X3' value='11'/>
<enumerator name='MT_UNORM8X4' value='12'/>
<enumerator name='MT_SNORM8' value='13'/>
<enumerator name='MT_SNORM8X2' value='14'/>
<enumerator name='MT_SNORM8X3' value='15'/>
<enumerator name='MT_SNORM8X4' value='16'/>
<enumerator name='MT_UINT16' value='17'/>
<enumerator name='MT_UINT16X2' value='18'/>
<enumerator name='MT_UINT16X3' value='19'/>
<enumerator name='MT_UINT16X4' value='20'/>
<enumerator name='MT_SINT16' value='21'/>
<enumerator name='MT_SINT16X2' value='22'/>
<enumerator name='MT_SINT16X3' value='23'/>
<enumerator name='MT_SINT16X4' value='24'/>
<enumerator name='MT_UNORM16' value='25'/>
<enumerator name='MT_UNORM16X2' value='26'/>
<enumerator name='MT_UNORM16X3' value='27'/>
<enumerator name='MT_UNORM16X4' value='28'/>
<enumerator name='MT_SNORM16' value='29'/>
<enumerator name='MT_SNORM16X2' value='30'/>
<enumerator name='MT_SNORM16X3' value='31'/>
<enumerator name='MT_SNORM16X4' value='32'/>
<enumerator name='MT_FLOAT16' value='33'/>
<enumerator name='MT_FLOAT16X2' value='34'/>
<enumerator name='MT_FLOAT16X3' value='35'/>
<enumerator name='MT_FLOAT16X4' value='36'/>
<enumerator name='MT_FLOAT32' value='37'/>
<enumerator name='MT_FLOAT32X2' value='38'/>
<enumerator name='MT_FLOAT32X3' value='39'/>
<enumerator name='MT_FLOAT32X4' value='40'/>
<enumerator name='MT_UINT32' value='41'/>
<enumerator name='MT_UINT32X2' value='42'/>
<enumerator name='MT_UINT32X3' value='43'/>
<enumerator name='MT_UINT32X4' value='44'/>
<enumerator name='MT_SINT32' value='45'/>
<enumerator name='MT_SINT32X2' value='46'/>
<enumerator name='MT_SINT32X3' value='47'/>
<enumerator name='MT_SINT32X4' value='48'/>
<enumerator name='MT_UNORM10_10_10_2' value='49'/>
<enumerator name='MT_SNORM10_10_10_2' value='50'/>
<enumerator name='MT_UNORM8X4_BGRA' value='51'/>
<enumerator name='MT_UFLOAT11_11_10' value='52'/>
<enumerator name='MT_UFLOAT9_9_9_E5' value='53'/>
</enum-decl>
<type-decl name='float' size-in-bits='32' id='30'/>
<array-type-def dimensions='1' type-id='30' size-in-bits='512' id='31'>
<subrange length='16' type-id='5' id='32'/>
</array-type-def>
<array-type-def dimensions='1' type-id='30' size-in-bits='96' id='33'>
<subrange length='3' type-id='5' id='6'/>
</array-type-def>
<array-type-def dimensions='1' type-id='30' size-in-bits='128' id='34'>
<subrange length='4' type-id='5' id='35'/>
</array-type-def>
<type-decl name='int' size-in-bits='32' id='36'/>
<array-type-def dimensions='1' type-id='36' size-in-bits='96' id='37'>
<subrange length='3' type-id='5' id='6'/>
</array-type-def>
<type-decl name='long int' size-in-bits='64' id='38'/>
<array-type-def dimensions='1' type-id='39' size-in-bits='4960' id='40'>
<subrange length='31' type-id='5' id='41'/>
</array-type-def>
<array-type-def dimensions='1' type-id='42' size-in-bits='192' id='43'>
<subrange length='3' type-id='5' id='6'/>
</array-type-def>
<class-decl name='mt_attribute_difference' size-in-bits='448' is-struct='yes' id='44'>
<data-member layout-offset-in-bits='0'>
<var-decl name='attribute' type-id='45'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='in_degrees' type-id='1'/>
</data-member>
<data-member layout-offset-in-bits='40'>
<var-decl name='within_tolerance' type-id='1'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='tolerance' type-id='7'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='max_error' type-id='7'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='rms_error' type-id='7'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='compared' type-id='46'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='worst_pose' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='worst_vertex' type-id='48'/>
</data-member>
</class-decl>
<class-decl name='mt_blob_job' size-in-bits='1088' is-struct='yes' id='49'>
<data-member layout-offset-in-bits='0'>
<var-decl name='model' type-id='50'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mesh' type-id='51'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='layout' type-id='52'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='index_format' type-id='53'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='limits' type-id='54'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='limit_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='skinner' type-id='55'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='poses' type-id='56'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='first_pose' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='pose_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='path' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='manifest_path' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='header_path' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='832'>
<var-decl name='options' type-id='57'/>
</data-member>
</class-decl>
<class-decl name='mt_bounds' size-in-bits='384' is-struct='yes' id='58'>
<data-member layout-offset-in-bits='0'>
<var-decl name='min' type-id='8'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='max' type-id='8'/>
</data-member>
</class-decl>
<class-decl name='mt_check_options' size-in-bits='192' is-struct='yes' id='59'>
<data-member layout-offset-in-bits='0'>
<var-decl name='max_triangles' type-id='60'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='max_vertices' type-id='60'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='max_submeshes' type-id='60'/>
</data-member>
</class-decl>
<class-decl name='mt_context' size-in-bits='384' is-struct='yes' id='61'>
<data-member layout-offset-in-bits='0'>
<var-decl name='pool' type-id='62'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='on_diagnostic' type-id='63'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='on_file_read' type-id='64'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='on_progress' type-id='65'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='user' type-id='66'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='kernel' type-id='67'/>
</data-member>
</class-decl>
<class-decl name='mt_diagnostic' size-in-bits='448' is-struct='yes' id='68'>
<data-member layout-offset-in-bits='0'>
<var-decl name='severity' type-id='69'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='code' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='message' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='file' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='line' type-id='46'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='offset' type-id='70'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='count' type-id='46'/>
</data-member>
</class-decl>
<class-decl name='mt_diff_options' size-in-bits='128' is-struct='yes' id='71'>
<data-member layout-offset-in-bits='0'>
<var-decl name='tolerances' type-id='72'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='tolerance_count' type-id='42'/>
</data-member>
</class-decl>
<class-decl name='mt_difference' size-in-bits='320' is-struct='yes' id='73'>
<data-member layout-offset-in-bits='0'>
<var-decl name='equal' type-id='1'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='mismatches' type-id='74'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='mismatch_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='attributes' type-id='75'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='attribute_count' type-id='42'/>
</data-member>
</class-decl>
<class-decl name='mt_error_limit' size-in-bits='128' is-struct='yes' id='76'>
<data-member layout-offset-in-bits='0'>
<var-decl name='attribute' type-id='45'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='max_error' type-id='7'/>
</data-member>
</class-decl>
<class-decl name='mt_indexed_mesh' size-in-bits='1536' is-struct='yes' id='77'>
<data-member layout-offset-in-bits='0'>
<var-decl name='vertex_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='positions' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='normals' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='tangents' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='texcoords' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='texcoords1' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='colors' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='joints' type-id='79'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='weights' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='source_indices' type-id='3'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='indices' type-id='3'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='index_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='submeshes' type-id='80'/>
</data-member>
<data-member layout-offset-in-bits='832'>
<var-decl name='submesh_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='896'>
<var-decl name='bounds' type-id='81'/>
</data-member>
<data-member layout-offset-in-bits='1280'>
<var-decl name='position_error' type-id='7'/>
</data-member>
<data-member layout-offset-in-bits='1344'>
<var-decl name='deformers' type-id='82'/>
</data-member>
<data-member layout-offset-in-bits='1408'>
<var-decl name='uv_top_left' type-id='1'/>
</data-member>
<data-member layout-offset-in-bits='1472'>
<var-decl name='draft' type-id='83'/>
</data-member>
</class-decl>
<class-decl name='mt_input' size-in-bits='320' is-struct='yes' id='84'>
<data-member layout-offset-in-bits='0'>
<var-decl name='path' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='data' type-id='66'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='size' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='read' type-id='85'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='user' type-id='66'/>
</data-member>
</class-decl>
<class-decl name='mt_joint' size-in-bits='960' is-struct='yes' id='86'>
<data-member layout-offset-in-bits='0'>
<var-decl name='name' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='parent' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='rest' type-id='87'/>
</data-member>
<data-member layout-offset-in-bits='416'>
<var-decl name='inverse_bind' type-id='31'/>
</data-member>
</class-decl>
<class-decl name='mt_material' size-in-bits='512' is-struct='yes' id='88'>
<data-member layout-offset-in-bits='0'>
<var-decl name='name' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='defined' type-id='1'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='values' type-id='89'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='value_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='textures' type-id='90'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='texture_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='file' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='line' type-id='46'/>
</data-member>
</class-decl>
<class-decl name='mt_mesh_options' size-in-bits='96' is-struct='yes' id='91'>
<data-member layout-offset-in-bits='0'>
<var-decl name='attributes' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='uv_origin' type-id='92'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='split' type-id='1'/>
</data-member>
<data-member layout-offset-in-bits='72'>
<var-decl name='lazy' type-id='1'/>
</data-member>
</class-decl>
<class-decl name='mt_mismatch' size-in-bits='128' is-struct='yes' id='93'>
<data-member layout-offset-in-bits='0'>
<var-decl name='kind' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='message' type-id='47'/>
</data-member>
</class-decl>
<class-decl name='mt_obj_batch' size-in-bits='1792' is-struct='yes' id='94'>
<data-member layout-offset-in-bits='0'>
<var-decl name='first_line' type-id='46'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='counts_before' type-id='95'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='counts' type-id='43'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='lines' type-id='4'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='positions' type-id='96'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='colors' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='texcoords' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='832'>
<var-decl name='texcoord_depths' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='896'>
<var-decl name='normals' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='960'>
<var-decl name='element_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='1024'>
<var-decl name='element_ends' type-id='3'/>
</data-member>
<data-member layout-offset-in-bits='1088'>
<var-decl name='element_lines' type-id='3'/>
</data-member>
<data-member layout-offset-in-bits='1152'>
<var-decl name='corner_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='1216'>
<var-decl name='indices' type-id='4'/>
</data-member>
<data-member layout-offset-in-bits='1408'>
<var-decl name='statements' type-id='97'/>
</data-member>
<data-member layout-offset-in-bits='1472'>
<var-decl name='statement_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='1536'>
<var-decl name='weights' type-id='98'/>
</data-member>
<data-member layout-offset-in-bits='1600'>
<var-decl name='weight_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='1664'>
<var-decl name='paint' type-id='3'/>
</data-member>
<data-member layout-offset-in-bits='1728'>
<var-decl name='paint_count' type-id='42'/>
</data-member>
</class-decl>
<class-decl name='mt_obj_statement' size-in-bits='256' is-struct='yes' id='99'>
<data-member layout-offset-in-bits='0'>
<var-decl name='kind' type-id='100'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='line' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='text' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='smoothing' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='primitive' type-id='101'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='element_count' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='corner_count' type-id='48'/>
</data-member>
</class-decl>
<class-decl name='mt_obj_weight' size-in-bits='128' is-struct='yes' id='102'>
<data-member layout-offset-in-bits='0'>
<var-decl name='position' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='joint' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='weight' type-id='30'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='line' type-id='48'/>
</data-member>
</class-decl>
<class-decl name='mt_part' size-in-bits='128' is-struct='yes' id='103'>
<data-member layout-offset-in-bits='0'>
<var-decl name='name' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='triangles' type-id='46'/>
</data-member>
</class-decl>
<class-decl name='mt_placement' size-in-bits='448' is-struct='yes' id='104'>
<data-member layout-offset-in-bits='0'>
<var-decl name='axes' type-id='37'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='scale' type-id='7'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='translation' type-id='8'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='center' type-id='1'/>
</data-member>
</class-decl>
<class-decl name='mt_pose_info' size-in-bits='192' is-struct='yes' id='105'>
<data-member layout-offset-in-bits='0'>
<var-decl name='name' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='number' type-id='46'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='time' type-id='7'/>
</data-member>
</class-decl>
<class-decl name='mt_poses_options' size-in-bits='8' is-struct='yes' id='106'>
<data-member layout-offset-in-bits='0'>
<var-decl name='no_ik' type-id='1'/>
</data-member>
</class-decl>
<class-decl name='mt_property' size-in-bits='256' is-struct='yes' id='107'>
<data-member layout-offset-in-bits='0'>
<var-decl name='key' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='text' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='numbers' type-id='96'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='number_count' type-id='42'/>
</data-member>
</class-decl>
<class-decl name='mt_read_options' size-in-bits='448' is-struct='yes' id='108'>
<data-member layout-offset-in-bits='0'>
<var-decl name='format' type-id='109'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='encoding' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='search_paths' type-id='110'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='search_path_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='confine' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='keep_lines' type-id='1'/>
</data-member>
<data-member layout-offset-in-bits='328'>
<var-decl name='keep_frames' type-id='1'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='chunk_size' type-id='42'/>
</data-member>
</class-decl>
<class-decl name='mt_render_options' size-in-bits='512' is-struct='yes' id='111'>
<data-member layout-offset-in-bits='0'>
<var-decl name='size' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='mode' type-id='112'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='view' type-id='113'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='poses' type-id='56'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='first_pose' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='pose_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='method' type-id='114'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='device' type-id='115'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='transaction' type-id='116'/>
</data-member>
</class-decl>
<class-decl name='mt_rule' size-in-bits='192' is-struct='yes' id='117'>
<data-member layout-offset-in-bits='0'>
<var-decl name='name' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='level' type-id='118'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='description' type-id='47'/>
</data-member>
</class-decl>
<class-decl name='mt_selector' size-in-bits='128' is-struct='yes' id='119'>
<data-member layout-offset-in-bits='0'>
<var-decl name='by' type-id='120'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='pattern' type-id='47'/>
</data-member>
</class-decl>
<class-decl name='mt_shape_options' size-in-bits='256' is-struct='yes' id='121'>
<data-member layout-offset-in-bits='0'>
<var-decl name='extent' type-id='8'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='segments' type-id='122'/>
</data-member>
</class-decl>
<class-decl name='mt_skin_job' size-in-bits='2496' is-struct='yes' id='123'>
<data-member layout-offset-in-bits='0'>
<var-decl name='skinner' type-id='55'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='pose_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='palettes' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='morph_weights' type-id='78'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='layout' type-id='52'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='buffers' type-id='124'/>
</data-member>
<data-member layout-offset-in-bits='2304'>
<var-decl name='bounds' type-id='125'/>
</data-member>
<data-member layout-offset-in-bits='2368'>
<var-decl name='errors' type-id='126'/>
</data-member>
<data-member layout-offset-in-bits='2432'>
<var-decl name='first_pose' type-id='42'/>
</data-member>
</class-decl>
<class-decl name='mt_skinner_options' size-in-bits='256' is-struct='yes' id='127'>
<data-member layout-offset-in-bits='0'>
<var-decl name='joint_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='morph_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='method' type-id='114'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='device' type-id='115'/>
</data-member>
</class-decl>
<class-decl name='mt_submesh' size-in-bits='256' is-struct='yes' id='128'>
<data-member layout-offset-in-bits='0'>
<var-decl name='material' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='primitive' type-id='101'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='first_index' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='index_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='base_vertex' type-id='48'/>
</data-member>
</class-decl>
<class-decl name='mt_suggestion' size-in-bits='192' is-struct='yes' id='129'>
<data-member layout-offset-in-bits='0'>
<var-decl name='wanted' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='best' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='distance' type-id='42'/>
</data-member>
</class-decl>
<class-decl name='mt_summary' size-in-bits='1408' is-struct='yes' id='130'>
<data-member layout-offset-in-bits='0'>
<var-decl name='source' type-id='131'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='triangles' type-id='46'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='lines' type-id='46'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='points' type-id='46'/>
</data-member>
<data-member layout-offset-in-bits='448'>
<var-decl name='objects' type-id='132'/>
</data-member>
<data-member layout-offset-in-bits='512'>
<var-decl name='object_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='576'>
<var-decl name='groups' type-id='132'/>
</data-member>
<data-member layout-offset-in-bits='640'>
<var-decl name='group_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='704'>
<var-decl name='submeshes' type-id='80'/>
</data-member>
<data-member layout-offset-in-bits='768'>
<var-decl name='submesh_count' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='832'>
<var-decl name='vertices' type-id='46'/>
</data-member>
<data-member layout-offset-in-bits='896'>
<var-decl name='attributes' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='960'>
<var-decl name='bounds' type-id='81'/>
</data-member>
<data-member layout-offset-in-bits='1344'>
<var-decl name='area' type-id='7'/>
</data-member>
</class-decl>
<class-decl name='mt_texture' size-in-bits='448' is-struct='yes' id='133'>
<data-member layout-offset-in-bits='0'>
<var-decl name='key' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='path' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='found_at' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='data' type-id='66'/>
</data-member>
<data-member layout-offset-in-bits='256'>
<var-decl name='size' type-id='42'/>
</data-member>
<data-member layout-offset-in-bits='320'>
<var-decl name='options' type-id='89'/>
</data-member>
<data-member layout-offset-in-bits='384'>
<var-decl name='option_count' type-id='42'/>
</data-member>
</class-decl>
<class-decl name='mt_tolerance' size-in-bits='128' is-struct='yes' id='134'>
<data-member layout-offset-in-bits='0'>
<var-decl name='attribute' type-id='45'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='limit' type-id='7'/>
</data-member>
</class-decl>
<class-decl name='mt_transaction_options' size-in-bits='128' is-struct='yes' id='135'>
<data-member layout-offset-in-bits='0'>
<var-decl name='only_if_changed' type-id='1'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='parent' type-id='116'/>
</data-member>
</class-decl>
<class-decl name='mt_transform' size-in-bits='320' is-struct='yes' id='136'>
<data-member layout-offset-in-bits='0'>
<var-decl name='translation' type-id='33'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='rotation' type-id='34'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='scale' type-id='33'/>
</data-member>
</class-decl>
<class-decl name='mt_vertex_attribute' size-in-bits='160' is-struct='yes' id='137'>
<data-member layout-offset-in-bits='0'>
<var-decl name='semantic' type-id='45'/>
</data-member>
<data-member layout-offset-in-bits='32'>
<var-decl name='format' type-id='138'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='buffer' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='96'>
<var-decl name='offset' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='bias' type-id='1'/>
</data-member>
</class-decl>
<class-decl name='mt_vertex_descriptor' size-in-bits='5952' is-struct='yes' id='139'>
<data-member layout-offset-in-bits='0'>
<var-decl name='attributes' type-id='40'/>
</data-member>
<data-member layout-offset-in-bits='4960'>
<var-decl name='strides' type-id='140'/>
</data-member>
</class-decl>
<class-decl name='mt_vertex_format_info' size-in-bits='192' is-struct='yes' id='141'>
<data-member layout-offset-in-bits='0'>
<var-decl name='name' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='alias' type-id='47'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='size' type-id='48'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='components' type-id='48'/>
</data-member>
</class-decl>
<class-decl name='mt_view' size-in-bits='128' is-struct='yes' id='142'>
<data-member layout-offset-in-bits='0'>
<var-decl name='yaw' type-id='7'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='pitch' type-id='7'/>
</data-member>
</class-decl>
<class-decl name='mt_write_options' size-in-bits='256' is-struct='yes' id='143'>
<data-member layout-offset-in-bits='0'>
<var-decl name='format' type-id='109'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='transaction' type-id='116'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='textures' type-id='144'/>
</data-member>
<data-member layout-offset-in-bits='160'>
<var-decl name='ascii' type-id='1'/>
</data-member>
<data-member layout-offset-in-bits='168'>
<var-decl name='fixed_decimals' type-id='1'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='decimals' type-id='145'/>
</data-member>
<data-member layout-offset-in-bits='224'>
<var-decl name='rig_goes_along' type-id='1'/>
</data-member>
</class-decl>
<class-decl name='__anonymous_struct__' size-in-bits='256' is-struct='yes' is-anonymous='yes' id='131'>
<data-member layout-offset-in-bits='0'>
<var-decl name='positions' type-id='46'/>
</data-member>
<data-member layout-offset-in-bits='64'>
<var-decl name='texcoords' type-id='46'/>
</data-member>
<data-member layout-offset-in-bits='128'>
<var-decl name='normals' type-id='46'/>
</data-member>
<data-member layout-offset-in-bits='192'>
<var-decl name='faces' type-id='46'/>
</data-member>
</class-decl>
<typedef-decl name='__int64_t' type-id='38' id='146'/>
<typedef-decl name='__uint16_t' type-id='147' id='148'/>
<typedef-decl name='__uint32_t' type-id='145' id='149'/>
<typedef-decl name='__uint64_t' type-id='5' id='150'/>
<typedef-decl name='int64_t' type-id='146' id='70'/>
<typedef-decl name='mt_attribute' type-id='9' id='45'/>
<typedef-decl name='mt_attribute_difference' type-id='44' id='151'/>
<typedef-decl name='mt_blob_job' type-id='49' id='152'/>
<typedef-decl name='mt_bounds' type-id='58' id='81'/>
<typedef-decl name='mt_bounds_visitor' type-id='153' id='154'/>
<typedef-decl name='mt_check_options' type-id='59' id='155'/>
<typedef-decl name='mt_context' type-id='61' id='156'/>
<typedef-decl name='mt_device' type-id='157' id='158'/>
<typedef-decl name='mt_diagnostic' type-id='68' id='159'/>
<typedef-decl name='mt_diff_options' type-id='71' id='160'/>
<typedef-decl name='mt_difference' type-id='73' id='161'/>
<typedef-decl name='mt_error_limit' type-id='76' id='162'/>
<typedef-decl name='mt_escape' type-id='11' id='163'/>
<typedef-decl name='mt_format' type-id='12' id='109'/>
<typedef-decl name='mt_index_format' type-id='13' id='53'/>
<typedef-decl name='mt_indexed_mesh' type-id='77' id='164'/>
<typedef-decl name='mt_input' type-id='84' id='165'/>
<typedef-decl name='mt_joint' type-id='86' id='166'/>
<typedef-decl name='mt_kernel' type-id='14' id='67'/>
<typedef-decl name='mt_material' type-id='88' id='167'/>
<typedef-decl name='mt_mesh_options' type-id='91' id='168'/>
<typedef-decl name='mt_mismatch' type-id='93' id='169'/>
<typedef-decl name='mt_model' type-id='170' id='171'/>
<typedef-decl name='mt_normals' type-id='15' id='172'/>
<typedef-decl name='mt_obj_batch' type-id='94' id='173'/>
<typedef-decl name='mt_obj_callback' type-id='174' id='175'/>
<typedef-decl name='mt_obj_list' type-id='16' id='176'/>
<typedef-decl name='mt_obj_statement' type-id='99' id='177'/>
<typedef-decl name='mt_obj_statement_kind' type-id='17' id='100'/>
<typedef-decl name='mt_obj_weight' type-id='102' id='178'/>
<typedef-decl name='mt_part' type-id='103' id='179'/>
<typedef-decl name='mt_placement' type-id='104' id='180'/>
<typedef-decl name='mt_pool' type-id='181' id='182'/>
<typedef-decl name='mt_pose_info' type-id='105' id='183'/>
<typedef-decl name='mt_pose_visitor' type-id='184' id='185'/>
<typedef-decl name='mt_poses' type-id='186' id='187'/>
<typedef-decl name='mt_poses_options' type-id='106' id='188'/>
<typedef-decl name='mt_primitive' type-id='18' id='101'/>
<typedef-decl name='mt_property' type-id='107' id='189'/>
<typedef-decl name='mt_read_options' type-id='108' id='190'/>
<typedef-decl name='mt_render_mode' type-id='19' id='112'/>
<typedef-decl name='mt_render_options' type-id='111' id='191'/>
<typedef-decl name='mt_rig' type-id='192' id='193'/>
<typedef-decl name='mt_rule' type-id='117' id='194'/>
<typedef-decl name='mt_rule_level' type-id='20' id='118'/>
<typedef-decl name='mt_select_by' type-id='21' id='120'/>
<typedef-decl name='mt_selector' type-id='119' id='195'/>
<typedef-decl name='mt_severity' type-id='22' id='69'/>
<typedef-decl name='mt_shape' type-id='23' id='196'/>
<typedef-decl name='mt_shape_options' type-id='121' id='197'/>
<typedef-decl name='mt_skin_job' type-id='123' id='198'/>
<typedef-decl name='mt_skin_method' type-id='24' id='114'/>
<typedef-decl name='mt_skinner' type-id='199' id='200'/>
<typedef-decl name='mt_skinner_options' type-id='127' id='201'/>
<typedef-decl name='mt_status' type-id='25' id='202'/>
<typedef-decl name='mt_submesh' type-id='128' id='203'/>
<typedef-decl name='mt_suggestion' type-id='129' id='204'/>
<typedef-decl name='mt_summary' type-id='130' id='205'/>
<typedef-decl name='mt_target' type-id='26' id='206'/>
<typedef-decl name='mt_task' type-id='207' id='208'/>
<typedef-decl name='mt_texture' type-id='133' id='209'/>
<typedef-decl name='mt_texture_mode' type-id='27' id='144'/>
<typedef-decl name='mt_tolerance' type-id='134' id='210'/>
<typedef-decl name='mt_transaction' type-id='211' id='212'/>
<typedef-decl name='mt_transaction_options' type-id='135' id='213'/>
<typedef-decl name='mt_transform' type-id='136' id='87'/>
<typedef-decl name='mt_uv_origin' type-id='28' id='92'/>
<typedef-decl name='mt_vertex_attribute' type-id='137' id='39'/>
<typedef-decl name='mt_vertex_descriptor' type-id='139' id='214'/>
<typedef-decl name='mt_vertex_format' type-id='29' id='138'/>
<typedef-decl name='mt_vertex_format_info' type-id='141' id='215'/>
<typedef-decl name='mt_view' type-id='142' id='216'/>
<typedef-decl name='mt_write_options' type-id='143' id='57'/>
<typedef-decl name='ptrdiff_t' type-id='38' id='217'/>
<typedef-decl name='size_t' type-id='5' id='42'/>
<typedef-decl name='uint16_t' type-id='148' id='218'/>
<typedef-decl name='uint32_t' type-id='149' id='48'/>
<typedef-decl name='uint64_t' type-id='150' id='46'/>
<array-type-def dimensions='1' type-id='48' size-in-bits='64' id='122'>
<subrange length='2' type-id='5' id='219'/>
</array-type-def>
<array-type-def dimensions='1' type-id='48' size-in-bits='992' id='140'>
<subrange length='31' type-id='5' id='41'/>
</array-type-def>
<array-type-def dimensions='1' type-id='46' size-in-bits='192' id='95'>
<subrange length='3' type-id='5' id='6'/>
</array-type-def>
<type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='10'/>
<type-decl name='unsigned int' size-in-bits='32' id='145'/>
<type-decl name='unsigned long int' size-in-bits='64' id='5'/>
<type-decl name='unsigned short int' size-in-bits='16' id='147'/>
<array-type-def dimensions='1' type-id='66' size-in-bits='1984' id='124'>
<subrange length='31' type-id='5' id='41'/>
</array-type-def>
<pointer-type-def type-id='220' size-in-bits='64' id='221'/>
<pointer-type-def type-id='2' size-in-bits='64' id='222'/>
<pointer-type-def type-id='223' size-in-bits='64' id='224'/>
<pointer-type-def type-id='225' size-in-bits='64' id='226'/>
<qualified-type-def type-id='2' const='yes' id='227'/>
<pointer-type-def type-id='227' size-in-bits='64' id='47'/>
<pointer-type-def type-id='228' size-in-bits='64' id='229'/>
<pointer-type-def type-id='230' size-in-bits='64' id='231'/>
<pointer-type-def type-id='232' size-in-bits='64' id='233'/>
<pointer-type-def type-id='234' size-in-bits='64' id='235'/>
<qualified-type-def type-id='47' const='yes' id='236'/>
<pointer-type-def type-id='236' size-in-bits='64' id='110'/>
<qualified-type-def type-id='7' const='yes' id='237'/>
<pointer-type-def type-id='237' size-in-bits='64' id='96'/>
<qualified-type-def type-id='30' const='yes' id='238'/>
<pointer-type-def type-id='238' size-in-bits='64' id='78'/>
<qualified-type-def type-id='151' const='yes' id='239'/>
<pointer-type-def type-id='239' size-in-bits='64' id='75'/>
<qualified-type-def type-id='152' const='yes' id='240'/>
<pointer-type-def type-id='240' size-in-bits='64' id='241'/>
<qualified-type-def type-id='81' const='yes' id='242'/>
<pointer-type-def type-id='242' size-in-bits='64' id='243'/>
<qualified-type-def type-id='155' const='yes' id='244'/>
<pointer-type-def type-id='244' size-in-bits='64' id='245'/>
<qualified-type-def type-id='156' const='yes' id='246'/>
<pointer-type-def type-id='246' size-in-bits='64' id='247'/>
<qualified-type-def type-id='248' const='yes' id='249'/>
<pointer-type-def type-id='249' size-in-bits='64' id='82'/>
<qualified-type-def type-id='159' const='yes' id='250'/>
<pointer-type-def type-id='250' size-in-bits='64' id='251'/>
<qualified-type-def type-id='160' const='yes' id='252'/>
<pointer-type-def type-id='252' size-in-bits='64' id='253'/>
<qualified-type-def type-id='254' const='yes' id='255'/>
<pointer-type-def type-id='255' size-in-bits='64' id='83'/>
<qualified-type-def type-id='162' const='yes' id='256'/>
<pointer-type-def type-id='256' size-in-bits='64' id='54'/>
<qualified-type-def type-id='164' const='yes' id='257'/>
<pointer-type-def type-id='257' size-in-bits='64' id='51'/>
<qualified-type-def type-id='165' const='yes' id='258'/>
<pointer-type-def type-id='258' size-in-bits='64' id='259'/>
<qualified-type-def type-id='166' const='yes' id='260'/>
<pointer-type-def type-id='260' size-in-bits='64' id='261'/>
<pointer-type-def type-id='262' size-in-bits='64' id='263'/>
<qualified-type-def type-id='167' const='yes' id='264'/>
<pointer-type-def type-id='264' size-in-bits='64' id='265'/>
<pointer-type-def type-id='266' size-in-bits='64' id='267'/>
<qualified-type-def type-id='168' const='yes' id='268'/>
<pointer-type-def type-id='268' size-in-bits='64' id='269'/>
<qualified-type-def type-id='169' const='yes' id='270'/>
<pointer-type-def type-id='270' size-in-bits='64' id='74'/>
<qualified-type-def type-id='171' const='yes' id='271'/>
<pointer-type-def type-id='271' size-in-bits='64' id='50'/>
<qualified-type-def type-id='173' const='yes' id='272'/>
<pointer-type-def type-id='272' size-in-bits='64' id='273'/>
<qualified-type-def type-id='177' const='yes' id='274'/>
<pointer-type-def type-id='274' size-in-bits='64' id='97'/>
<qualified-type-def type-id='178' const='yes' id='275'/>
<pointer-type-def type-id='275' size-in-bits='64' id='98'/>
<qualified-type-def type-id='179' const='yes' id='276'/>
<pointer-type-def type-id='276' size-in-bits='64' id='132'/>
<qualified-type-def type-id='180' const='yes' id='277'/>
<pointer-type-def type-id='277' size-in-bits='64' id='278'/>
<qualified-type-def type-id='182' const='yes' id='279'/>
<pointer-type-def type-id='279' size-in-bits='64' id='280'/>
<qualified-type-def type-id='187' const='yes' id='281'/>
<pointer-type-def type-id='281' size-in-bits='64' id='56'/>
<qualified-type-def type-id='188' const='yes' id='282'/>
<pointer-type-def type-id='282' size-in-bits='64' id='283'/>
<qualified-type-def type-id='189' const='yes' id='284'/>
<pointer-type-def type-id='284' size-in-bits='64' id='89'/>
<qualified-type-def type-id='190' const='yes' id='285'/>
<pointer-type-def type-id='285' size-in-bits='64' id='286'/>
<qualified-type-def type-id='191' const='yes' id='287'/>
<pointer-type-def type-id='287' size-in-bits='64' id='288'/>
<qualified-type-def type-id='193' const='yes' id='289'/>
<pointer-type-def type-id='289' size-in-bits='64' id='290'/>
<pointer-type-def type-id='291' size-in-bits='64' id='292'/>
<qualified-type-def type-id='194' const='yes' id='293'/>
<pointer-type-def type-id='293' size-in-bits='64' id='294'/>
<pointer-type-def type-id='295' size-in-bits='64' id='296'/>
<qualified-type-def type-id='195' const='yes' id='297'/>
<pointer-type-def type-id='297' size-in-bits='64' id='298'/>
<qualified-type-def type-id='197' const='yes' id='299'/>
<pointer-type-def type-id='299' size-in-bits='64' id='300'/>
<qualified-type-def type-id='198' const='yes' id='301'/>
<pointer-type-def type-id='301' size-in-bits='64' id='302'/>
<qualified-type-def type-id='200' const='yes' id='303'/>
<pointer-type-def type-id='303' size-in-bits='64' id='55'/>
<qualified-type-def type-id='201' const='yes' id='304'/>
<pointer-type-def type-id='304' size-in-bits='64' id='305'/>
<qualified-type-def type-id='203' const='yes' id='306'/>
<pointer-type-def type-id='306' size-in-bits='64' id='80'/>
<qualified-type-def type-id='209' const='yes' id='307'/>
<pointer-type-def type-id='307' size-in-bits='64' id='90'/>
<qualified-type-def type-id='210' const='yes' id='308'/>
<pointer-type-def type-id='308' size-in-bits='64' id='72'/>
<qualified-type-def type-id='213' const='yes' id='309'/>
<pointer-type-def type-id='309' size-in-bits='64' id='310'/>
<qualified-type-def type-id='214' const='yes' id='311'/>
<pointer-type-def type-id='311' size-in-bits='64' id='52'/>
<qualified-type-def type-id='215' const='yes' id='312'/>
<pointer-type-def type-id='312' size-in-bits='64' id='313'/>
<pointer-type-def type-id='314' size-in-bits='64' id='315'/>
<qualified-type-def type-id='216' const='yes' id='316'/>
<pointer-type-def type-id='316' size-in-bits='64' id='113'/>
<qualified-type-def type-id='57' const='yes' id='317'/>
<pointer-type-def type-id='317' size-in-bits='64' id='318'/>
<qualified-type-def type-id='218' const='yes' id='319'/>
<pointer-type-def type-id='319' size-in-bits='64' id='79'/>
<qualified-type-def type-id='48' const='yes' id='320'/>
<pointer-type-def type-id='320' size-in-bits='64' id='3'/>
<qualified-type-def type-id='46' const='yes' id='321'/>
<pointer-type-def type-id='321' size-in-bits='64' id='60'/>
<pointer-type-def type-id='322' size-in-bits='64' id='323'/>
<pointer-type-def type-id='7' size-in-bits='64' id='126'/>
<pointer-type-def type-id='30' size-in-bits='64' id='324'/>
<pointer-type-def type-id='45' size-in-bits='64' id='325'/>
<pointer-type-def type-id='151' size-in-bits='64' id='326'/>
<pointer-type-def type-id='152' size-in-bits='64' id='327'/>
<pointer-type-def type-id='81' size-in-bits='64' id='125'/>
<pointer-type-def type-id='154' size-in-bits='64' id='328'/>
<pointer-type-def type-id='155' size-in-bits='64' id='329'/>
<pointer-type-def type-id='156' size-in-bits='64' id='330'/>
<pointer-type-def type-id='158' size-in-bits='64' id='115'/>
<pointer-type-def type-id='115' size-in-bits='64' id='331'/>
<pointer-type-def type-id='159' size-in-bits='64' id='332'/>
<pointer-type-def type-id='160' size-in-bits='64' id='333'/>
<pointer-type-def type-id='161' size-in-bits='64' id='334'/>
<pointer-type-def type-id='334' size-in-bits='64' id='335'/>
<pointer-type-def type-id='162' size-in-bits='64' id='336'/>
<pointer-type-def type-id='163' size-in-bits='64' id='337'/>
<pointer-type-def type-id='109' size-in-bits='64' id='338'/>
<pointer-type-def type-id='53' size-in-bits='64' id='339'/>
<pointer-type-def type-id='164' size-in-bits='64' id='340'/>
<pointer-type-def type-id='340' size-in-bits='64' id='341'/>
<pointer-type-def type-id='165' size-in-bits='64' id='342'/>
<pointer-type-def type-id='166' size-in-bits='64' id='343'/>
<pointer-type-def type-id='67' size-in-bits='64' id='344'/>
<pointer-type-def type-id='167' size-in-bits='64' id='345'/>
<pointer-type-def type-id='168' size-in-bits='64' id='346'/>
<pointer-type-def type-id='169' size-in-bits='64' id='347'/>
<pointer-type-def type-id='171' size-in-bits='64' id='348'/>
<pointer-type-def type-id='348' size-in-bits='64' id='349'/>
<pointer-type-def type-id='172' size-in-bits='64' id='350'/>
<pointer-type-def type-id='173' size-in-bits='64' id='351'/>
<pointer-type-def type-id='175' size-in-bits='64' id='352'/>
<pointer-type-def type-id='176' size-in-bits='64' id='353'/>
<pointer-type-def type-id='177' size-in-bits='64' id='354'/>
<pointer-type-def type-id='100' size-in-bits='64' id='355'/>
<pointer-type-def type-id='178' size-in-bits='64' id='356'/>
<pointer-type-def type-id='179' size-in-bits='64' id='357'/>
<pointer-type-def type-id='180' size-in-bits='64' id='358'/>
<pointer-type-def type-id='182' size-in-bits='64' id='62'/>
<pointer-type-def type-id='62' size-in-bits='64' id='359'/>
<pointer-type-def type-id='183' size-in-bits='64' id='360'/>
<pointer-type-def type-id='185' size-in-bits='64' id='361'/>
<pointer-type-def type-id='187' size-in-bits='64' id='362'/>
<pointer-type-def type-id='362' size-in-bits='64' id='363'/>
<pointer-type-def type-id='188' size-in-bits='64' id='364'/>
<pointer-type-def type-id='101' size-in-bits='64' id='365'/>
<pointer-type-def type-id='189' size-in-bits='64' id='366'/>
<pointer-type-def type-id='190' size-in-bits='64' id='367'/>
<pointer-type-def type-id='112' size-in-bits='64' id='368'/>
<pointer-type-def type-id='191' size-in-bits='64' id='369'/>
<pointer-type-def type-id='193' size-in-bits='64' id='370'/>
<pointer-type-def type-id='194' size-in-bits='64' id='371'/>
<pointer-type-def type-id='118' size-in-bits='64' id='372'/>
<pointer-type-def type-id='120' size-in-bits='64' id='373'/>
<pointer-type-def type-id='195' size-in-bits='64' id='374'/>
<pointer-type-def type-id='69' size-in-bits='64' id='375'/>
<pointer-type-def type-id='196' size-in-bits='64' id='376'/>
<pointer-type-def type-id='197' size-in-bits='64' id='377'/>
<pointer-type-def type-id='198' size-in-bits='64' id='378'/>
<pointer-type-def type-id='114' size-in-bits='64' id='379'/>
<pointer-type-def type-id='200' size-in-bits='64' id='380'/>
<pointer-type-def type-id='380' size-in-bits='64' id='381'/>
<pointer-type-def type-id='201' size-in-bits='64' id='382'/>
<pointer-type-def type-id='202' size-in-bits='64' id='383'/>
<pointer-type-def type-id='203' size-in-bits='64' id='384'/>
<pointer-type-def type-id='204' size-in-bits='64' id='385'/>
<pointer-type-def type-id='205' size-in-bits='64' id='386'/>
<pointer-type-def type-id='386' size-in-bits='64' id='387'/>
<pointer-type-def type-id='206' size-in-bits='64' id='388'/>
<pointer-type-def type-id='208' size-in-bits='64' id='389'/>
<pointer-type-def type-id='209' size-in-bits='64' id='390'/>
<pointer-type-def type-id='144' size-in-bits='64' id='391'/>
<pointer-type-def type-id='210' size-in-bits='64' id='392'/>
<pointer-type-def type-id='212' size-in-bits='64' id='116'/>
<pointer-type-def type-id='116' size-in-bits='64' id='393'/>
<pointer-type-def type-id='213' size-in-bits='64' id='394'/>
<pointer-type-def type-id='87' size-in-bits='64' id='395'/>
<pointer-type-def type-id='92' size-in-bits='64' id='396'/>
<pointer-type-def type-id='39' size-in-bits='64' id='397'/>
<pointer-type-def type-id='214' size-in-bits='64' id='398'/>
<pointer-type-def type-id='138' size-in-bits='64' id='399'/>
<pointer-type-def type-id='215' size-in-bits='64' id='400'/>
<pointer-type-def type-id='216' size-in-bits='64' id='401'/>
<pointer-type-def type-id='57' size-in-bits='64' id='402'/>
<pointer-type-def type-id='42' size-in-bits='64' id='403'/>
<pointer-type-def type-id='404' size-in-bits='64' id='405'/>
<pointer-type-def type-id='406' size-in-bits='64' id='407'/>
<pointer-type-def type-id='408' size-in-bits='64' id='409'/>
<pointer-type-def type-id='410' size-in-bits='64' id='411'/>
<pointer-type-def type-id='412' size-in-bits='64' id='413'/>
<pointer-type-def type-id='414' size-in-bits='64' id='415'/>
<pointer-type-def type-id='416' size-in-bits='64' id='417'/>
<pointer-type-def type-id='418' size-in-bits='64' id='419'/>
<pointer-type-def type-id='420' size-in-bits='64' id='421'/>
<pointer-type-def type-id='422' size-in-bits='64' id='423'/>
<pointer-type-def type-id='424' size-in-bits='64' id='425'/>
<pointer-type-def type-id='426' size-in-bits='64' id='427'/>
<pointer-type-def type-id='428' size-in-bits='64' id='429'/>
<pointer-type-def type-id='430' size-in-bits='64' id='431'/>
<pointer-type-def type-id='432' size-in-bits='64' id='433'/>
<pointer-type-def type-id='434' size-in-bits='64' id='435'/>
<pointer-type-def type-id='436' size-in-bits='64' id='437'/>
<pointer-type-def type-id='438' size-in-bits='64' id='439'/>
<pointer-type-def type-id='440' size-in-bits='64' id='441'/>
<pointer-type-def type-id='442' size-in-bits='64' id='443'/>
<pointer-type-def type-id='444' size-in-bits='64' id='445'/>
<pointer-type-def type-id='446' size-in-bits='64' id='447'/>
<pointer-type-def type-id='448' size-in-bits='64' id='449'/>
<pointer-type-def type-id='450' size-in-bits='64' id='451'/>
<pointer-type-def type-id='452' size-in-bits='64' id='453'/>
<pointer-type-def type-id='454' size-in-bits='64' id='455'/>
<pointer-type-def type-id='456' size-in-bits='64' id='457'/>
<pointer-type-def type-id='458' size-in-bits='64' id='459'/>
<pointer-type-def type-id='460' size-in-bits='64' id='461'/>
<pointer-type-def type-id='462' size-in-bits='64' id='463'/>
<pointer-type-def type-id='464' size-in-bits='64' id='465'/>
<pointer-type-def type-id='466' size-in-bits='64' id='467'/>
<pointer-type-def type-id='468' size-in-bits='64' id='469'/>
<pointer-type-def type-id='470' size-in-bits='64' id='471'/>
<pointer-type-def type-id='472' size-in-bits='64' id='473'/>
<pointer-type-def type-id='474' size-in-bits='64' id='475'/>
<pointer-type-def type-id='476' size-in-bits='64' id='477'/>
<pointer-type-def type-id='478' size-in-bits='64' id='479'/>
<pointer-type-def type-id='480' size-in-bits='64' id='481'/>
<pointer-type-def type-id='482' size-in-bits='64' id='483'/>
<pointer-type-def type-id='484' size-in-bits='64' id='485'/>
<pointer-type-def type-id='486' size-in-bits='64' id='487'/>
<pointer-type-def type-id='488' size-in-bits='64' id='489'/>
<pointer-type-def type-id='490' size-in-bits='64' id='85'/>
<pointer-type-def type-id='491' size-in-bits='64' id='492'/>
<pointer-type-def type-id='493' size-in-bits='64' id='494'/>
<pointer-type-def type-id='495' size-in-bits='64' id='496'/>
<pointer-type-def type-id='497' size-in-bits='64' id='498'/>
<pointer-type-def type-id='499' size-in-bits='64' id='500'/>
<pointer-type-def type-id='501' size-in-bits='64' id='502'/>
<pointer-type-def type-id='503' size-in-bits='64' id='504'/>
<pointer-type-def type-id='505' size-in-bits='64' id='506'/>
<pointer-type-def type-id='507' size-in-bits='64' id='508'/>
<pointer-type-def type-id='509' size-in-bits='64' id='510'/>
<pointer-type-def type-id='511' size-in-bits='64' id='512'/>
<pointer-type-def type-id='513' size-in-bits='64' id='514'/>
<pointer-type-def type-id='515' size-in-bits='64' id='516'/>
<pointer-type-def type-id='517' size-in-bits='64' id='518'/>
<pointer-type-def type-id='519' size-in-bits='64' id='520'/>
<pointer-type-def type-id='521' size-in-bits='64' id='522'/>
<pointer-type-def type-id='523' size-in-bits='64' id='524'/>
<pointer-type-def type-id='525' size-in-bits='64' id='526'/>
<pointer-type-def type-id='527' size-in-bits='64' id='64'/>
<pointer-type-def type-id='528' size-in-bits='64' id='63'/>
<pointer-type-def type-id='529' size-in-bits='64' id='65'/>
<pointer-type-def type-id='530' size-in-bits='64' id='66'/>
<qualified-type-def type-id='66' const='yes' id='531'/>
<pointer-type-def type-id='531' size-in-bits='64' id='532'/>
<class-decl name='mt_deformers' is-struct='yes' is-declaration-only='yes' id='248'/>
<class-decl name='mt_device' is-struct='yes' is-declaration-only='yes' id='157'/>
<class-decl name='mt_draft' is-struct='yes' is-declaration-only='yes' id='254'/>
<class-decl name='mt_model' is-struct='yes' is-declaration-only='yes' id='170'/>
<class-decl name='mt_pool' is-struct='yes' is-declaration-only='yes' id='181'/>
<class-decl name='mt_poses' is-struct='yes' is-declaration-only='yes' id='186'/>
<class-decl name='mt_rig' is-struct='yes' is-declaration-only='yes' id='192'/>
<class-decl name='mt_skinner' is-struct='yes' is-declaration-only='yes' id='199'/>
<class-decl name='mt_transaction' is-struct='yes' is-declaration-only='yes' id='211'/>
<type-decl name='void' id='530'/>
<var-decl name='abi_mt_attribute' type-id='325' mangled-name='abi_mt_attribute' elf-symbol-id='abi_mt_attribute'/>
<var-decl name='abi_mt_attribute_difference' type-id='326' mangled-name='abi_mt_attribute_difference' elf-symbol-id='abi_mt_attribute_difference'/>
<var-decl name='abi_mt_attribute_name' type-id='231' mangled-name='abi_mt_attribute_name' elf-symbol-id='abi_mt_attribute_name'/>
<var-decl name='abi_mt_blob_job' type-id='327' mangled-name='abi_mt_blob_job' elf-symbol-id='abi_mt_blob_job'/>
<var-decl name='abi_mt_blob_write' type-id='409' mangled-name='abi_mt_blob_write' elf-symbol-id='abi_mt_blob_write'/>
<var-decl name='abi_mt_bounds' type-id='125' mangled-name='abi_mt_bounds' elf-symbol-id='abi_mt_bounds'/>
<var-decl name='abi_mt_bounds_visitor' type-id='328' mangled-name='abi_mt_bounds_visitor' elf-symbol-id='abi_mt_bounds_visitor'/>
<var-decl name='abi_mt_check' type-id='429' mangled-name='abi_mt_check' elf-symbol-id='abi_mt_check'/>
<var-decl name='abi_mt_check_options' type-id='329' mangled-name='abi_mt_check_options' elf-symbol-id='abi_mt_check_options'/>
<var-decl name='abi_mt_context' type-id='330' mangled-name='abi_mt_context' elf-symbol-id='abi_mt_context'/>
<var-decl name='abi_mt_device' type-id='115' mangled-name='abi_mt_device' elf-symbol-id='abi_mt_device'/>
<var-decl name='abi_mt_device_free' type-id='504' mangled-name='abi_mt_device_free' elf-symbol-id='abi_mt_device_free'/>
<var-decl name='abi_mt_device_open' type-id='411' mangled-name='abi_mt_device_open' elf-symbol-id='abi_mt_device_open'/>
<var-decl name='abi_mt_diagnostic' type-id='332' mangled-name='abi_mt_diagnostic' elf-symbol-id='abi_mt_diagnostic'/>
<var-decl name='abi_mt_diff' type-id='435' mangled-name='abi_mt_diff' elf-symbol-id='abi_mt_diff'/>
<var-decl name='abi_mt_diff_options' type-id='333' mangled-name='abi_mt_diff_options' elf-symbol-id='abi_mt_diff_options'/>
<var-decl name='abi_mt_difference' type-id='334' mangled-name='abi_mt_difference' elf-symbol-id='abi_mt_difference'/>
<var-decl name='abi_mt_difference_free' type-id='506' mangled-name='abi_mt_difference_free' elf-symbol-id='abi_mt_difference_free'/>
<var-decl name='abi_mt_error_limit' type-id='336' mangled-name='abi_mt_error_limit' elf-symbol-id='abi_mt_error_limit'/>
<var-decl name='abi_mt_escape' type-id='337' mangled-name='abi_mt_escape' elf-symbol-id='abi_mt_escape'/>
<var-decl name='abi_mt_format' type-id='338' mangled-name='abi_mt_format' elf-symbol-id='abi_mt_format'/>
<var-decl name='abi_mt_format_name' type-id='233' mangled-name='abi_mt_format_name' elf-symbol-id='abi_mt_format_name'/>
<var-decl name='abi_mt_format_of_path' type-id='405' mangled-name='abi_mt_format_of_path' elf-symbol-id='abi_mt_format_of_path'/>
<var-decl name='abi_mt_index_format' type-id='339' mangled-name='abi_mt_index_format' elf-symbol-id='abi_mt_index_format'/>
<var-decl name='abi_mt_indexed_mesh' type-id='340' mangled-name='abi_mt_indexed_mesh' elf-symbol-id='abi_mt_indexed_mesh'/>
<var-decl name='abi_mt_indexed_mesh_build' type-id='433' mangled-name='abi_mt_indexed_mesh_build' elf-symbol-id='abi_mt_indexed_mesh_build'/>
<var-decl name='abi_mt_indexed_mesh_free' type-id='508' mangled-name='abi_mt_indexed_mesh_free' elf-symbol-id='abi_mt_indexed_mesh_free'/>
<var-decl name='abi_mt_input' type-id='342' mangled-name='abi_mt_input' elf-symbol-id='abi_mt_input'/>
<var-decl name='abi_mt_joint' type-id='343' mangled-name='abi_mt_joint' elf-symbol-id='abi_mt_joint'/>
<var-decl name='abi_mt_kernel' type-id='344' mangled-name='abi_mt_kernel' elf-symbol-id='abi_mt_kernel'/>
<var-decl name='abi_mt_kernel_available' type-id='221' mangled-name='abi_mt_kernel_available' elf-symbol-id='abi_mt_kernel_available'/>
<var-decl name='abi_mt_layout_add_buffer' type-id='485' mangled-name='abi_mt_layout_add_buffer' elf-symbol-id='abi_mt_layout_add_buffer'/>
<var-decl name='abi_mt_layout_attributes' type-id='500' mangled-name='abi_mt_layout_attributes' elf-symbol-id='abi_mt_layout_attributes'/>
<var-decl name='abi_mt_layout_default' type-id='526' mangled-name='abi_mt_layout_default' elf-symbol-id='abi_mt_layout_default'/>
<var-decl name='abi_mt_layout_read' type-id='417' mangled-name='abi_mt_layout_read' elf-symbol-id='abi_mt_layout_read'/>
<var-decl name='abi_mt_layout_validate' type-id='453' mangled-name='abi_mt_layout_validate' elf-symbol-id='abi_mt_layout_validate'/>
<var-decl name='abi_mt_material' type-id='345' mangled-name='abi_mt_material' elf-symbol-id='abi_mt_material'/>
<var-decl name='abi_mt_mesh_options' type-id='346' mangled-name='abi_mt_mesh_options' elf-symbol-id='abi_mt_mesh_options'/>
<var-decl name='abi_mt_mismatch' type-id='347' mangled-name='abi_mt_mismatch' elf-symbol-id='abi_mt_mismatch'/>
<var-decl name='abi_mt_model' type-id='348' mangled-name='abi_mt_model' elf-symbol-id='abi_mt_model'/>
<var-decl name='abi_mt_model_add_animation' type-id='455' mangled-name='abi_mt_model_add_animation' elf-symbol-id='abi_mt_model_add_animation'/>
<var-decl name='abi_mt_model_attributes' type-id='498' mangled-name='abi_mt_model_attributes' elf-symbol-id='abi_mt_model_attributes'/>
<var-decl name='abi_mt_model_bake_keeping_joints' type-id='457' mangled-name='abi_mt_model_bake_keeping_joints' elf-symbol-id='abi_mt_model_bake_keeping_joints'/>
<var-decl name='abi_mt_model_bake_rest_pose' type-id='457' mangled-name='abi_mt_model_bake_rest_pose' elf-symbol-id='abi_mt_model_bake_rest_pose'/>
<var-decl name='abi_mt_model_extract' type-id='439' mangled-name='abi_mt_model_extract' elf-symbol-id='abi_mt_model_extract'/>
<var-decl name='abi_mt_model_flip_winding' type-id='510' mangled-name='abi_mt_model_flip_winding' elf-symbol-id='abi_mt_model_flip_winding'/>
<var-decl name='abi_mt_model_for_each_pose' type-id='437' mangled-name='abi_mt_model_for_each_pose' elf-symbol-id='abi_mt_model_for_each_pose'/>
<var-decl name='abi_mt_model_free' type-id='510' mangled-name='abi_mt_model_free' elf-symbol-id='abi_mt_model_free'/>
<var-decl name='abi_mt_model_generate' type-id='487' mangled-name='abi_mt_model_generate' elf-symbol-id='abi_mt_model_generate'/>
<var-decl name='abi_mt_model_material' type-id='267' mangled-name='abi_mt_model_material' elf-symbol-id='abi_mt_model_material'/>
<var-decl name='abi_mt_model_material_count' type-id='492' mangled-name='abi_mt_model_material_count' elf-symbol-id='abi_mt_model_material_count'/>
<var-decl name='abi_mt_model_optimize' type-id='457' mangled-name='abi_mt_model_optimize' elf-symbol-id='abi_mt_model_optimize'/>
<var-decl name='abi_mt_model_place' type-id='461' mangled-name='abi_mt_model_place' elf-symbol-id='abi_mt_model_place'/>
<var-decl name='abi_mt_model_read' type-id='419' mangled-name='abi_mt_model_read' elf-symbol-id='abi_mt_model_read'/>
<var-decl name='abi_mt_model_read_animation' type-id='459' mangled-name='abi_mt_model_read_animation' elf-symbol-id='abi_mt_model_read_animation'/>
<var-decl name='abi_mt_model_read_rig' type-id='459' mangled-name='abi_mt_model_read_rig' elf-symbol-id='abi_mt_model_read_rig'/>
<var-decl name='abi_mt_model_rig' type-id='292' mangled-name='abi_mt_model_rig' elf-symbol-id='abi_mt_model_rig'/>
<var-decl name='abi_mt_model_select' type-id='463' mangled-name='abi_mt_model_select' elf-symbol-id='abi_mt_model_select'/>
<var-decl name='abi_mt_model_set_normals' type-id='467' mangled-name='abi_mt_model_set_normals' elf-symbol-id='abi_mt_model_set_normals'/>
<var-decl name='abi_mt_model_set_primitive' type-id='469' mangled-name='abi_mt_model_set_primitive' elf-symbol-id='abi_mt_model_set_primitive'/>
<var-decl name='abi_mt_model_simplify' type-id='465' mangled-name='abi_mt_model_simplify' elf-symbol-id='abi_mt_model_simplify'/>
<var-decl name='abi_mt_model_subdivide' type-id='471' mangled-name='abi_mt_model_subdivide' elf-symbol-id='abi_mt_model_subdivide'/>
<var-decl name='abi_mt_model_weld' type-id='465' mangled-name='abi_mt_model_weld' elf-symbol-id='abi_mt_model_weld'/>
<var-decl name='abi_mt_model_write' type-id='427' mangled-name='abi_mt_model_write' elf-symbol-id='abi_mt_model_write'/>
<var-decl name='abi_mt_model_write_rig' type-id='427' mangled-name='abi_mt_model_write_rig' elf-symbol-id='abi_mt_model_write_rig'/>
<var-decl name='abi_mt_normals' type-id='350' mangled-name='abi_mt_normals' elf-symbol-id='abi_mt_normals'/>
<var-decl name='abi_mt_obj_batch' type-id='351' mangled-name='abi_mt_obj_batch' elf-symbol-id='abi_mt_obj_batch'/>
<var-decl name='abi_mt_obj_callback' type-id='352' mangled-name='abi_mt_obj_callback' elf-symbol-id='abi_mt_obj_callback'/>
<var-decl name='abi_mt_obj_list' type-id='353' mangled-name='abi_mt_obj_list' elf-symbol-id='abi_mt_obj_list'/>
<var-decl name='abi_mt_obj_parse' type-id='423' mangled-name='abi_mt_obj_parse' elf-symbol-id='abi_mt_obj_parse'/>
<var-decl name='abi_mt_obj_statement' type-id='354' mangled-name='abi_mt_obj_statement' elf-symbol-id='abi_mt_obj_statement'/>
<var-decl name='abi_mt_obj_statement_kind' type-id='355' mangled-name='abi_mt_obj_statement_kind' elf-symbol-id='abi_mt_obj_statement_kind'/>
<var-decl name='abi_mt_obj_weight' type-id='356' mangled-name='abi_mt_obj_weight' elf-symbol-id='abi_mt_obj_weight'/>
<var-decl name='abi_mt_pack' type-id='415' mangled-name='abi_mt_pack' elf-symbol-id='abi_mt_pack'/>
<var-decl name='abi_mt_parallel_for' type-id='514' mangled-name='abi_mt_parallel_for' elf-symbol-id='abi_mt_parallel_for'/>
<var-decl name='abi_mt_part' type-id='357' mangled-name='abi_mt_part' elf-symbol-id='abi_mt_part'/>
<var-decl name='abi_mt_path_safe_name' type-id='224' mangled-name='abi_mt_path_safe_name' elf-symbol-id='abi_mt_path_safe_name'/>
<var-decl name='abi_mt_placement' type-id='358' mangled-name='abi_mt_placement' elf-symbol-id='abi_mt_placement'/>
<var-decl name='abi_mt_pool' type-id='62' mangled-name='abi_mt_pool' elf-symbol-id='abi_mt_pool'/>
<var-decl name='abi_mt_pool_create' type-id='489' mangled-name='abi_mt_pool_create' elf-symbol-id='abi_mt_pool_create'/>
<var-decl name='abi_mt_pool_free' type-id='512' mangled-name='abi_mt_pool_free' elf-symbol-id='abi_mt_pool_free'/>
<var-decl name='abi_mt_pool_size' type-id='502' mangled-name='abi_mt_pool_size' elf-symbol-id='abi_mt_pool_size'/>
<var-decl name='abi_mt_pose_info' type-id='360' mangled-name='abi_mt_pose_info' elf-symbol-id='abi_mt_pose_info'/>
<var-decl name='abi_mt_pose_visitor' type-id='361' mangled-name='abi_mt_pose_visitor' elf-symbol-id='abi_mt_pose_visitor'/>
<var-decl name='abi_mt_poses' type-id='362' mangled-name='abi_mt_poses' elf-symbol-id='abi_mt_poses'/>
<var-decl name='abi_mt_poses_add_frames' type-id='479' mangled-name='abi_mt_poses_add_frames' elf-symbol-id='abi_mt_poses_add_frames'/>
<var-decl name='abi_mt_poses_add_rest' type-id='473' mangled-name='abi_mt_poses_add_rest' elf-symbol-id='abi_mt_poses_add_rest'/>
<var-decl name='abi_mt_poses_add_time' type-id='477' mangled-name='abi_mt_poses_add_time' elf-symbol-id='abi_mt_poses_add_time'/>
<var-decl name='abi_mt_poses_count' type-id='494' mangled-name='abi_mt_poses_count' elf-symbol-id='abi_mt_poses_count'/>
<var-decl name='abi_mt_poses_create' type-id='445' mangled-name='abi_mt_poses_create' elf-symbol-id='abi_mt_poses_create'/>
<var-decl name='abi_mt_poses_evaluate' type-id='441' mangled-name='abi_mt_poses_evaluate' elf-symbol-id='abi_mt_poses_evaluate'/>
<var-decl name='abi_mt_poses_free' type-id='516' mangled-name='abi_mt_poses_free' elf-symbol-id='abi_mt_poses_free'/>
<var-decl name='abi_mt_poses_info' type-id='407' mangled-name='abi_mt_poses_info' elf-symbol-id='abi_mt_poses_info'/>
<var-decl name='abi_mt_poses_options' type-id='364' mangled-name='abi_mt_poses_options' elf-symbol-id='abi_mt_poses_options'/>
<var-decl name='abi_mt_poses_read' type-id='475' mangled-name='abi_mt_poses_read' elf-symbol-id='abi_mt_poses_read'/>
<var-decl name='abi_mt_primitive' type-id='365' mangled-name='abi_mt_primitive' elf-symbol-id='abi_mt_primitive'/>
<var-decl name='abi_mt_property' type-id='366' mangled-name='abi_mt_property' elf-symbol-id='abi_mt_property'/>
<var-decl name='abi_mt_read_options' type-id='367' mangled-name='abi_mt_read_options' elf-symbol-id='abi_mt_read_options'/>
<var-decl name='abi_mt_render' type-id='425' mangled-name='abi_mt_render' elf-symbol-id='abi_mt_render'/>
<var-decl name='abi_mt_render_mode' type-id='368' mangled-name='abi_mt_render_mode' elf-symbol-id='abi_mt_render_mode'/>
<var-decl name='abi_mt_render_options' type-id='369' mangled-name='abi_mt_render_options' elf-symbol-id='abi_mt_render_options'/>
<var-decl name='abi_mt_rig' type-id='370' mangled-name='abi_mt_rig' elf-symbol-id='abi_mt_rig'/>
<var-decl name='abi_mt_rig_animation_count' type-id='496' mangled-name='abi_mt_rig_animation_count' elf-symbol-id='abi_mt_rig_animation_count'/>
<var-decl name='abi_mt_rig_animation_duration' type-id='323' mangled-name='abi_mt_rig_animation_duration' elf-symbol-id='abi_mt_rig_animation_duration'/>
<var-decl name='abi_mt_rig_animation_name' type-id='229' mangled-name='abi_mt_rig_animation_name' elf-symbol-id='abi_mt_rig_animation_name'/>
<var-decl name='abi_mt_rig_find_animation' type-id='443' mangled-name='abi_mt_rig_find_animation' elf-symbol-id='abi_mt_rig_find_animation'/>
<var-decl name='abi_mt_rig_joint' type-id='263' mangled-name='abi_mt_rig_joint' elf-symbol-id='abi_mt_rig_joint'/>
<var-decl name='abi_mt_rig_joint_count' type-id='496' mangled-name='abi_mt_rig_joint_count' elf-symbol-id='abi_mt_rig_joint_count'/>
<var-decl name='abi_mt_rig_morph_count' type-id='496' mangled-name='abi_mt_rig_morph_count' elf-symbol-id='abi_mt_rig_morph_count'/>
<var-decl name='abi_mt_rig_morph_name' type-id='229' mangled-name='abi_mt_rig_morph_name' elf-symbol-id='abi_mt_rig_morph_name'/>
<var-decl name='abi_mt_rule' type-id='371' mangled-name='abi_mt_rule' elf-symbol-id='abi_mt_rule'/>
<var-decl name='abi_mt_rule_at' type-id='296' mangled-name='abi_mt_rule_at' elf-symbol-id='abi_mt_rule_at'/>
<var-decl name='abi_mt_rule_level' type-id='372' mangled-name='abi_mt_rule_level' elf-symbol-id='abi_mt_rule_level'/>
<var-decl name='abi_mt_select_by' type-id='373' mangled-name='abi_mt_select_by' elf-symbol-id='abi_mt_select_by'/>
<var-decl name='abi_mt_selector' type-id='374' mangled-name='abi_mt_selector' elf-symbol-id='abi_mt_selector'/>
<var-decl name='abi_mt_severity' type-id='375' mangled-name='abi_mt_severity' elf-symbol-id='abi_mt_severity'/>
<var-decl name='abi_mt_shape' type-id='376' mangled-name='abi_mt_shape' elf-symbol-id='abi_mt_shape'/>
<var-decl name='abi_mt_shape_options' type-id='377' mangled-name='abi_mt_shape_options' elf-symbol-id='abi_mt_shape_options'/>
<var-decl name='abi_mt_skin' type-id='447' mangled-name='abi_mt_skin' elf-symbol-id='abi_mt_skin'/>
<var-decl name='abi_mt_skin_bounds' type-id='449' mangled-name='abi_mt_skin_bounds' elf-symbol-id='abi_mt_skin_bounds'/>
<var-decl name='abi_mt_skin_job' type-id='378' mangled-name='abi_mt_skin_job' elf-symbol-id='abi_mt_skin_job'/>
<var-decl name='abi_mt_skin_method' type-id='379' mangled-name='abi_mt_skin_method' elf-symbol-id='abi_mt_skin_method'/>
<var-decl name='abi_mt_skinner' type-id='380' mangled-name='abi_mt_skinner' elf-symbol-id='abi_mt_skinner'/>
<var-decl name='abi_mt_skinner_create' type-id='413' mangled-name='abi_mt_skinner_create' elf-symbol-id='abi_mt_skinner_create'/>
<var-decl name='abi_mt_skinner_free' type-id='518' mangled-name='abi_mt_skinner_free' elf-symbol-id='abi_mt_skinner_free'/>
<var-decl name='abi_mt_skinner_options' type-id='382' mangled-name='abi_mt_skinner_options' elf-symbol-id='abi_mt_skinner_options'/>
<var-decl name='abi_mt_status' type-id='383' mangled-name='abi_mt_status' elf-symbol-id='abi_mt_status'/>
<var-decl name='abi_mt_submesh' type-id='384' mangled-name='abi_mt_submesh' elf-symbol-id='abi_mt_submesh'/>
<var-decl name='abi_mt_suggestion' type-id='385' mangled-name='abi_mt_suggestion' elf-symbol-id='abi_mt_suggestion'/>
<var-decl name='abi_mt_suggestion_offer' type-id='520' mangled-name='abi_mt_suggestion_offer' elf-symbol-id='abi_mt_suggestion_offer'/>
<var-decl name='abi_mt_summarize' type-id='431' mangled-name='abi_mt_summarize' elf-symbol-id='abi_mt_summarize'/>
<var-decl name='abi_mt_summarize_quickly' type-id='421' mangled-name='abi_mt_summarize_quickly' elf-symbol-id='abi_mt_summarize_quickly'/>
<var-decl name='abi_mt_summary' type-id='386' mangled-name='abi_mt_summary' elf-symbol-id='abi_mt_summary'/>
<var-decl name='abi_mt_summary_free' type-id='522' mangled-name='abi_mt_summary_free' elf-symbol-id='abi_mt_summary_free'/>
<var-decl name='abi_mt_target' type-id='388' mangled-name='abi_mt_target' elf-symbol-id='abi_mt_target'/>
<var-decl name='abi_mt_task' type-id='389' mangled-name='abi_mt_task' elf-symbol-id='abi_mt_task'/>
<var-decl name='abi_mt_text_escape' type-id='226' mangled-name='abi_mt_text_escape' elf-symbol-id='abi_mt_text_escape'/>
<var-decl name='abi_mt_texture' type-id='390' mangled-name='abi_mt_texture' elf-symbol-id='abi_mt_texture'/>
<var-decl name='abi_mt_texture_mode' type-id='391' mangled-name='abi_mt_texture_mode' elf-symbol-id='abi_mt_texture_mode'/>
<var-decl name='abi_mt_tolerance' type-id='392' mangled-name='abi_mt_tolerance' elf-symbol-id='abi_mt_tolerance'/>
<var-decl name='abi_mt_transaction' type-id='116' mangled-name='abi_mt_transaction' elf-symbol-id='abi_mt_transaction'/>
<var-decl name='abi_mt_transaction_begin' type-id='451' mangled-name='abi_mt_transaction_begin' elf-symbol-id='abi_mt_transaction_begin'/>
<var-decl name='abi_mt_transaction_cancel' type-id='524' mangled-name='abi_mt_transaction_cancel' elf-symbol-id='abi_mt_transaction_cancel'/>
<var-decl name='abi_mt_transaction_commit' type-id='483' mangled-name='abi_mt_transaction_commit' elf-symbol-id='abi_mt_transaction_commit'/>
<var-decl name='abi_mt_transaction_free' type-id='524' mangled-name='abi_mt_transaction_free' elf-symbol-id='abi_mt_transaction_free'/>
<var-decl name='abi_mt_transaction_options' type-id='394' mangled-name='abi_mt_transaction_options' elf-symbol-id='abi_mt_transaction_options'/>
<var-decl name='abi_mt_transaction_write' type-id='481' mangled-name='abi_mt_transaction_write' elf-symbol-id='abi_mt_transaction_write'/>
<var-decl name='abi_mt_transform' type-id='395' mangled-name='abi_mt_transform' elf-symbol-id='abi_mt_transform'/>
<var-decl name='abi_mt_uv_origin' type-id='396' mangled-name='abi_mt_uv_origin' elf-symbol-id='abi_mt_uv_origin'/>
<var-decl name='abi_mt_vertex_attribute' type-id='397' mangled-name='abi_mt_vertex_attribute' elf-symbol-id='abi_mt_vertex_attribute'/>
<var-decl name='abi_mt_vertex_descriptor' type-id='398' mangled-name='abi_mt_vertex_descriptor' elf-symbol-id='abi_mt_vertex_descriptor'/>
<var-decl name='abi_mt_vertex_format' type-id='399' mangled-name='abi_mt_vertex_format' elf-symbol-id='abi_mt_vertex_format'/>
<var-decl name='abi_mt_vertex_format_describe' type-id='315' mangled-name='abi_mt_vertex_format_describe' elf-symbol-id='abi_mt_vertex_format_describe'/>
<var-decl name='abi_mt_vertex_format_info' type-id='400' mangled-name='abi_mt_vertex_format_info' elf-symbol-id='abi_mt_vertex_format_info'/>
<var-decl name='abi_mt_vertex_format_on_target' type-id='235' mangled-name='abi_mt_vertex_format_on_target' elf-symbol-id='abi_mt_vertex_format_on_target'/>
<var-decl name='abi_mt_view' type-id='401' mangled-name='abi_mt_view' elf-symbol-id='abi_mt_view'/>
<var-decl name='abi_mt_write_options' type-id='402' mangled-name='abi_mt_write_options' elf-symbol-id='abi_mt_write_options'/>
<function-type size-in-bits='64' id='220'>
<parameter type-id='67'/>
<return type-id='1'/>
</function-type>
<function-type size-in-bits='64' id='223'>
<parameter type-id='47'/>
<return type-id='222'/>
</function-type>
<function-type size-in-bits='64' id='225'>
<parameter type-id='47'/>
<parameter type-id='163'/>
<return type-id='222'/>
</function-type>
<function-type size-in-bits='64' id='406'>
<parameter type-id='56'/>
<parameter type-id='42'/>
<return type-id='183'/>
</function-type>
<function-type size-in-bits='64' id='228'>
<parameter type-id='290'/>
<parameter type-id='42'/>
<return type-id='47'/>
</function-type>
<function-type size-in-bits='64' id='230'>
<parameter type-id='45'/>
<return type-id='47'/>
</function-type>
<function-type size-in-bits='64' id='232'>
<parameter type-id='109'/>
<return type-id='47'/>
</function-type>
<function-type size-in-bits='64' id='234'>
<parameter type-id='138'/>
<parameter type-id='206'/>
<return type-id='47'/>
</function-type>
<function-type size-in-bits='64' id='262'>
<parameter type-id='290'/>
<parameter type-id='42'/>
<return type-id='261'/>
</function-type>
<function-type size-in-bits='64' id='266'>
<parameter type-id='50'/>
<parameter type-id='42'/>
<return type-id='265'/>
</function-type>
<function-type size-in-bits='64' id='291'>
<parameter type-id='50'/>
<return type-id='290'/>
</function-type>
<function-type size-in-bits='64' id='295'>
<parameter type-id='42'/>
<return type-id='294'/>
</function-type>
<function-type size-in-bits='64' id='314'>
<parameter type-id='138'/>
<return type-id='313'/>
</function-type>
<function-type size-in-bits='64' id='322'>
<parameter type-id='290'/>
<parameter type-id='42'/>
<return type-id='7'/>
</function-type>
<function-type size-in-bits='64' id='404'>
<parameter type-id='47'/>
<return type-id='109'/>
</function-type>
<function-type size-in-bits='64' id='408'>
<parameter type-id='241'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='410'>
<parameter type-id='247'/>
<parameter type-id='331'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='412'>
<parameter type-id='51'/>
<parameter type-id='305'/>
<parameter type-id='247'/>
<parameter type-id='381'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='414'>
<parameter type-id='51'/>
<parameter type-id='52'/>
<parameter type-id='532'/>
<parameter type-id='126'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='416'>
<parameter type-id='259'/>
<parameter type-id='247'/>
<parameter type-id='398'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='418'>
<parameter type-id='259'/>
<parameter type-id='286'/>
<parameter type-id='247'/>
<parameter type-id='349'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='420'>
<parameter type-id='259'/>
<parameter type-id='286'/>
<parameter type-id='247'/>
<parameter type-id='349'/>
<parameter type-id='387'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='422'>
<parameter type-id='259'/>
<parameter type-id='286'/>
<parameter type-id='247'/>
<parameter type-id='352'/>
<parameter type-id='66'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='424'>
<parameter type-id='50'/>
<parameter type-id='47'/>
<parameter type-id='288'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='426'>
<parameter type-id='50'/>
<parameter type-id='47'/>
<parameter type-id='318'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='428'>
<parameter type-id='50'/>
<parameter type-id='245'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='430'>
<parameter type-id='50'/>
<parameter type-id='247'/>
<parameter type-id='387'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='432'>
<parameter type-id='50'/>
<parameter type-id='269'/>
<parameter type-id='247'/>
<parameter type-id='341'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='434'>
<parameter type-id='50'/>
<parameter type-id='50'/>
<parameter type-id='253'/>
<parameter type-id='247'/>
<parameter type-id='335'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='436'>
<parameter type-id='50'/>
<parameter type-id='56'/>
<parameter type-id='305'/>
<parameter type-id='361'/>
<parameter type-id='66'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='438'>
<parameter type-id='50'/>
<parameter type-id='48'/>
<parameter type-id='101'/>
<parameter type-id='349'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='440'>
<parameter type-id='56'/>
<parameter type-id='42'/>
<parameter type-id='42'/>
<parameter type-id='324'/>
<parameter type-id='324'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='442'>
<parameter type-id='290'/>
<parameter type-id='47'/>
<parameter type-id='247'/>
<parameter type-id='403'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='444'>
<parameter type-id='290'/>
<parameter type-id='283'/>
<parameter type-id='363'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='446'>
<parameter type-id='302'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='448'>
<parameter type-id='55'/>
<parameter type-id='56'/>
<parameter type-id='328'/>
<parameter type-id='66'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='450'>
<parameter type-id='310'/>
<parameter type-id='393'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='452'>
<parameter type-id='52'/>
<parameter type-id='206'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='486'>
<parameter type-id='196'/>
<parameter type-id='300'/>
<parameter type-id='247'/>
<parameter type-id='349'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='454'>
<parameter type-id='348'/>
<parameter type-id='47'/>
<parameter type-id='56'/>
<parameter type-id='7'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='456'>
<parameter type-id='348'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='458'>
<parameter type-id='348'/>
<parameter type-id='259'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='460'>
<parameter type-id='348'/>
<parameter type-id='278'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='462'>
<parameter type-id='348'/>
<parameter type-id='298'/>
<parameter type-id='42'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='464'>
<parameter type-id='348'/>
<parameter type-id='7'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='466'>
<parameter type-id='348'/>
<parameter type-id='172'/>
<parameter type-id='7'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='468'>
<parameter type-id='348'/>
<parameter type-id='101'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='470'>
<parameter type-id='348'/>
<parameter type-id='145'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='472'>
<parameter type-id='362'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='474'>
<parameter type-id='362'/>
<parameter type-id='259'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='476'>
<parameter type-id='362'/>
<parameter type-id='42'/>
<parameter type-id='7'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='478'>
<parameter type-id='362'/>
<parameter type-id='42'/>
<parameter type-id='7'/>
<parameter type-id='46'/>
<parameter type-id='46'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='480'>
<parameter type-id='116'/>
<parameter type-id='47'/>
<parameter type-id='66'/>
<parameter type-id='42'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='482'>
<parameter type-id='116'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='484'>
<parameter type-id='398'/>
<parameter type-id='47'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='488'>
<parameter type-id='145'/>
<parameter type-id='359'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='174'>
<parameter type-id='66'/>
<parameter type-id='273'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='153'>
<parameter type-id='66'/>
<parameter type-id='42'/>
<parameter type-id='243'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='184'>
<parameter type-id='66'/>
<parameter type-id='42'/>
<parameter type-id='50'/>
<parameter type-id='247'/>
<return type-id='202'/>
</function-type>
<function-type size-in-bits='64' id='490'>
<parameter type-id='66'/>
<parameter type-id='66'/>
<parameter type-id='42'/>
<return type-id='217'/>
</function-type>
<function-type size-in-bits='64' id='491'>
<parameter type-id='50'/>
<return type-id='42'/>
</function-type>
<function-type size-in-bits='64' id='497'>
<parameter type-id='50'/>
<return type-id='48'/>
</function-type>
<function-type size-in-bits='64' id='501'>
<parameter type-id='280'/>
<return type-id='145'/>
</function-type>
<function-type size-in-bits='64' id='493'>
<parameter type-id='56'/>
<return type-id='42'/>
</function-type>
<function-type size-in-bits='64' id='495'>
<parameter type-id='290'/>
<return type-id='42'/>
</function-type>
<function-type size-in-bits='64' id='499'>
<parameter type-id='52'/>
<return type-id='48'/>
</function-type>
<function-type size-in-bits='64' id='503'>
<parameter type-id='115'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='505'>
<parameter type-id='334'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='507'>
<parameter type-id='340'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='509'>
<parameter type-id='348'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='511'>
<parameter type-id='62'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='513'>
<parameter type-id='62'/>
<parameter type-id='42'/>
<parameter type-id='42'/>
<parameter type-id='389'/>
<parameter type-id='66'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='515'>
<parameter type-id='362'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='517'>
<parameter type-id='380'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='519'>
<parameter type-id='385'/>
<parameter type-id='47'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='521'>
<parameter type-id='386'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='523'>
<parameter type-id='116'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='525'>
<parameter type-id='48'/>
<parameter type-id='1'/>
<parameter type-id='398'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='527'>
<parameter type-id='66'/>
<parameter type-id='47'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='528'>
<parameter type-id='66'/>
<parameter type-id='251'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='529'>
<parameter type-id='66'/>
<parameter type-id='46'/>
<parameter type-id='46'/>
<return type-id='530'/>
</function-type>
<function-type size-in-bits='64' id='207'>
<parameter type-id='66'/>
<parameter type-id='42'/>
<parameter type-id='42'/>
<parameter type-id='145'/>
<return type-id='530'/>
</function-type>
</abi-instr>
</abi-corpus>
