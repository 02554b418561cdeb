/* The table of vertex formats. A target's column holds what every device must support:
 *   Metal    all of MTLVertexFormat
 *   WebGPU   all of GPUVertexFormat
 *   Vulkan   "Required Format Support", for VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT
 *   D3D12    "Input Assembler Vertex Buffer" at feature level 11.0 */
#include "buffers/layout/vertex_format.h"

#include "base/libc.h"

#define MTL(name) "MTLVertexFormat" name
#define VK(name) "VK_FORMAT_" name
#define DXGI(name) "DXGI_FORMAT_" name

/* clang-format off */
static const mt_format_row rows[MT_LAST_VERTEX_FORMAT + 1] = {
    [MT_UINT8] = {{"uint8", "uchar", 1, 1}, MT_NUMBER_UINT, {8},
        true, MTL("UChar"), VK("R8_UINT"), DXGI("R8_UINT")},
    [MT_UINT8X2] = {{"uint8x2", "uchar2", 2, 2}, MT_NUMBER_UINT, {8, 8},
        true, MTL("UChar2"), VK("R8G8_UINT"), DXGI("R8G8_UINT")},
    [MT_UINT8X3] = {{"uint8x3", "uchar3", 3, 3}, MT_NUMBER_UINT, {8, 8, 8},
        false, MTL("UChar3"), NULL, NULL},
    [MT_UINT8X4] = {{"uint8x4", "uchar4", 4, 4}, MT_NUMBER_UINT, {8, 8, 8, 8},
        true, MTL("UChar4"), VK("R8G8B8A8_UINT"), DXGI("R8G8B8A8_UINT")},
    [MT_SINT8] = {{"sint8", "char", 1, 1}, MT_NUMBER_SINT, {8},
        true, MTL("Char"), VK("R8_SINT"), DXGI("R8_SINT")},
    [MT_SINT8X2] = {{"sint8x2", "char2", 2, 2}, MT_NUMBER_SINT, {8, 8},
        true, MTL("Char2"), VK("R8G8_SINT"), DXGI("R8G8_SINT")},
    [MT_SINT8X3] = {{"sint8x3", "char3", 3, 3}, MT_NUMBER_SINT, {8, 8, 8},
        false, MTL("Char3"), NULL, NULL},
    [MT_SINT8X4] = {{"sint8x4", "char4", 4, 4}, MT_NUMBER_SINT, {8, 8, 8, 8},
        true, MTL("Char4"), VK("R8G8B8A8_SINT"), DXGI("R8G8B8A8_SINT")},
    [MT_UNORM8] = {{"unorm8", "ucharNormalized", 1, 1}, MT_NUMBER_UNORM, {8},
        true, MTL("UCharNormalized"), VK("R8_UNORM"), DXGI("R8_UNORM")},
    [MT_UNORM8X2] = {{"unorm8x2", "uchar2Normalized", 2, 2}, MT_NUMBER_UNORM, {8, 8},
        true, MTL("UChar2Normalized"), VK("R8G8_UNORM"), DXGI("R8G8_UNORM")},
    [MT_UNORM8X3] = {{"unorm8x3", "uchar3Normalized", 3, 3}, MT_NUMBER_UNORM, {8, 8, 8},
        false, MTL("UChar3Normalized"), NULL, NULL},
    [MT_UNORM8X4] = {{"unorm8x4", "uchar4Normalized", 4, 4}, MT_NUMBER_UNORM, {8, 8, 8, 8},
        true, MTL("UChar4Normalized"), VK("R8G8B8A8_UNORM"), DXGI("R8G8B8A8_UNORM")},
    [MT_SNORM8] = {{"snorm8", "charNormalized", 1, 1}, MT_NUMBER_SNORM, {8},
        true, MTL("CharNormalized"), VK("R8_SNORM"), DXGI("R8_SNORM")},
    [MT_SNORM8X2] = {{"snorm8x2", "char2Normalized", 2, 2}, MT_NUMBER_SNORM, {8, 8},
        true, MTL("Char2Normalized"), VK("R8G8_SNORM"), DXGI("R8G8_SNORM")},
    [MT_SNORM8X3] = {{"snorm8x3", "char3Normalized", 3, 3}, MT_NUMBER_SNORM, {8, 8, 8},
        false, MTL("Char3Normalized"), NULL, NULL},
    [MT_SNORM8X4] = {{"snorm8x4", "char4Normalized", 4, 4}, MT_NUMBER_SNORM, {8, 8, 8, 8},
        true, MTL("Char4Normalized"), VK("R8G8B8A8_SNORM"), DXGI("R8G8B8A8_SNORM")},
    [MT_UINT16] = {{"uint16", "ushort", 2, 1}, MT_NUMBER_UINT, {16},
        true, MTL("UShort"), VK("R16_UINT"), DXGI("R16_UINT")},
    [MT_UINT16X2] = {{"uint16x2", "ushort2", 4, 2}, MT_NUMBER_UINT, {16, 16},
        true, MTL("UShort2"), VK("R16G16_UINT"), DXGI("R16G16_UINT")},
    [MT_UINT16X3] = {{"uint16x3", "ushort3", 6, 3}, MT_NUMBER_UINT, {16, 16, 16},
        false, MTL("UShort3"), NULL, NULL},
    [MT_UINT16X4] = {{"uint16x4", "ushort4", 8, 4}, MT_NUMBER_UINT, {16, 16, 16, 16},
        true, MTL("UShort4"), VK("R16G16B16A16_UINT"), DXGI("R16G16B16A16_UINT")},
    [MT_SINT16] = {{"sint16", "short", 2, 1}, MT_NUMBER_SINT, {16},
        true, MTL("Short"), VK("R16_SINT"), DXGI("R16_SINT")},
    [MT_SINT16X2] = {{"sint16x2", "short2", 4, 2}, MT_NUMBER_SINT, {16, 16},
        true, MTL("Short2"), VK("R16G16_SINT"), DXGI("R16G16_SINT")},
    [MT_SINT16X3] = {{"sint16x3", "short3", 6, 3}, MT_NUMBER_SINT, {16, 16, 16},
        false, MTL("Short3"), NULL, NULL},
    [MT_SINT16X4] = {{"sint16x4", "short4", 8, 4}, MT_NUMBER_SINT, {16, 16, 16, 16},
        true, MTL("Short4"), VK("R16G16B16A16_SINT"), DXGI("R16G16B16A16_SINT")},
    [MT_UNORM16] = {{"unorm16", "ushortNormalized", 2, 1}, MT_NUMBER_UNORM, {16},
        true, MTL("UShortNormalized"), VK("R16_UNORM"), DXGI("R16_UNORM")},
    [MT_UNORM16X2] = {{"unorm16x2", "ushort2Normalized", 4, 2}, MT_NUMBER_UNORM, {16, 16},
        true, MTL("UShort2Normalized"), VK("R16G16_UNORM"), DXGI("R16G16_UNORM")},
    [MT_UNORM16X3] = {{"unorm16x3", "ushort3Normalized", 6, 3}, MT_NUMBER_UNORM, {16, 16, 16},
        false, MTL("UShort3Normalized"), NULL, NULL},
    [MT_UNORM16X4] = {{"unorm16x4", "ushort4Normalized", 8, 4}, MT_NUMBER_UNORM, {16, 16, 16, 16},
        true, MTL("UShort4Normalized"), VK("R16G16B16A16_UNORM"), DXGI("R16G16B16A16_UNORM")},
    [MT_SNORM16] = {{"snorm16", "shortNormalized", 2, 1}, MT_NUMBER_SNORM, {16},
        true, MTL("ShortNormalized"), VK("R16_SNORM"), DXGI("R16_SNORM")},
    [MT_SNORM16X2] = {{"snorm16x2", "short2Normalized", 4, 2}, MT_NUMBER_SNORM, {16, 16},
        true, MTL("Short2Normalized"), VK("R16G16_SNORM"), DXGI("R16G16_SNORM")},
    [MT_SNORM16X3] = {{"snorm16x3", "short3Normalized", 6, 3}, MT_NUMBER_SNORM, {16, 16, 16},
        false, MTL("Short3Normalized"), NULL, NULL},
    [MT_SNORM16X4] = {{"snorm16x4", "short4Normalized", 8, 4}, MT_NUMBER_SNORM, {16, 16, 16, 16},
        true, MTL("Short4Normalized"), VK("R16G16B16A16_SNORM"), DXGI("R16G16B16A16_SNORM")},
    [MT_FLOAT16] = {{"float16", "half", 2, 1}, MT_NUMBER_HALF, {16},
        true, MTL("Half"), VK("R16_SFLOAT"), DXGI("R16_FLOAT")},
    [MT_FLOAT16X2] = {{"float16x2", "half2", 4, 2}, MT_NUMBER_HALF, {16, 16},
        true, MTL("Half2"), VK("R16G16_SFLOAT"), DXGI("R16G16_FLOAT")},
    [MT_FLOAT16X3] = {{"float16x3", "half3", 6, 3}, MT_NUMBER_HALF, {16, 16, 16},
        false, MTL("Half3"), NULL, NULL},
    [MT_FLOAT16X4] = {{"float16x4", "half4", 8, 4}, MT_NUMBER_HALF, {16, 16, 16, 16},
        true, MTL("Half4"), VK("R16G16B16A16_SFLOAT"), DXGI("R16G16B16A16_FLOAT")},
    [MT_FLOAT32] = {{"float32", "float", 4, 1}, MT_NUMBER_FLOAT, {32},
        true, MTL("Float"), VK("R32_SFLOAT"), DXGI("R32_FLOAT")},
    [MT_FLOAT32X2] = {{"float32x2", "float2", 8, 2}, MT_NUMBER_FLOAT, {32, 32},
        true, MTL("Float2"), VK("R32G32_SFLOAT"), DXGI("R32G32_FLOAT")},
    [MT_FLOAT32X3] = {{"float32x3", "float3", 12, 3}, MT_NUMBER_FLOAT, {32, 32, 32},
        true, MTL("Float3"), VK("R32G32B32_SFLOAT"), DXGI("R32G32B32_FLOAT")},
    [MT_FLOAT32X4] = {{"float32x4", "float4", 16, 4}, MT_NUMBER_FLOAT, {32, 32, 32, 32},
        true, MTL("Float4"), VK("R32G32B32A32_SFLOAT"), DXGI("R32G32B32A32_FLOAT")},
    [MT_UINT32] = {{"uint32", "uint", 4, 1}, MT_NUMBER_UINT, {32},
        true, MTL("UInt"), VK("R32_UINT"), DXGI("R32_UINT")},
    [MT_UINT32X2] = {{"uint32x2", "uint2", 8, 2}, MT_NUMBER_UINT, {32, 32},
        true, MTL("UInt2"), VK("R32G32_UINT"), DXGI("R32G32_UINT")},
    [MT_UINT32X3] = {{"uint32x3", "uint3", 12, 3}, MT_NUMBER_UINT, {32, 32, 32},
        true, MTL("UInt3"), VK("R32G32B32_UINT"), DXGI("R32G32B32_UINT")},
    [MT_UINT32X4] = {{"uint32x4", "uint4", 16, 4}, MT_NUMBER_UINT, {32, 32, 32, 32},
        true, MTL("UInt4"), VK("R32G32B32A32_UINT"), DXGI("R32G32B32A32_UINT")},
    [MT_SINT32] = {{"sint32", "int", 4, 1}, MT_NUMBER_SINT, {32},
        true, MTL("Int"), VK("R32_SINT"), DXGI("R32_SINT")},
    [MT_SINT32X2] = {{"sint32x2", "int2", 8, 2}, MT_NUMBER_SINT, {32, 32},
        true, MTL("Int2"), VK("R32G32_SINT"), DXGI("R32G32_SINT")},
    [MT_SINT32X3] = {{"sint32x3", "int3", 12, 3}, MT_NUMBER_SINT, {32, 32, 32},
        true, MTL("Int3"), VK("R32G32B32_SINT"), DXGI("R32G32B32_SINT")},
    [MT_SINT32X4] = {{"sint32x4", "int4", 16, 4}, MT_NUMBER_SINT, {32, 32, 32, 32},
        true, MTL("Int4"), VK("R32G32B32A32_SINT"), DXGI("R32G32B32A32_SINT")},
    [MT_UNORM10_10_10_2] = {{"unorm10-10-10-2", "uint1010102Normalized", 4, 4},
        MT_NUMBER_UNORM, {10, 10, 10, 2},
        true, MTL("UInt1010102Normalized"), VK("A2B10G10R10_UNORM_PACK32"),
        DXGI("R10G10B10A2_UNORM")},
    [MT_SNORM10_10_10_2] = {{"snorm10-10-10-2", "int1010102Normalized", 4, 4},
        MT_NUMBER_SNORM, {10, 10, 10, 2},
        true, MTL("Int1010102Normalized"), NULL, NULL},
    [MT_UNORM8X4_BGRA] = {{"unorm8x4-bgra", "uchar4Normalized_bgra", 4, 4},
        MT_NUMBER_UNORM, {8, 8, 8, 8},
        true, MTL("UChar4Normalized_BGRA"), VK("B8G8R8A8_UNORM"), DXGI("B8G8R8A8_UNORM")},
    [MT_UFLOAT11_11_10] = {{"ufloat11-11-10", "floatRG11B10", 4, 3}, MT_NUMBER_UFLOAT, {11, 11, 10},
        false, MTL("FloatRG11B10"), NULL, DXGI("R11G11B10_FLOAT")},
    [MT_UFLOAT9_9_9_E5] = {{"ufloat9-9-9-e5", "floatRGB9E5", 4, 3},
        MT_NUMBER_SHARED_EXPONENT, {9, 9, 9},
        false, MTL("FloatRGB9E5"), NULL, NULL},
};
/* clang-format on */

const mt_format_row *mt_format_row_of(mt_vertex_format format) {
    const bool known = format != MT_NO_FORMAT && (unsigned)format <= MT_LAST_VERTEX_FORMAT;
    return known ? &rows[format] : NULL;
}

const mt_vertex_format_info *mt_vertex_format_describe(mt_vertex_format format) {
    const mt_format_row *row = mt_format_row_of(format);
    return row ? &row->info : NULL;
}

const char *mt_vertex_format_on_target(mt_vertex_format format, mt_target target) {
    const mt_format_row *row = mt_format_row_of(format);
    if (!row) {
        return NULL;
    }
    switch (target) {
    case MT_TARGET_ANY:
        return row->info.name;
    case MT_TARGET_METAL:
        return row->metal;
    case MT_TARGET_WEBGPU:
        return row->webgpu ? row->info.name : NULL;
    case MT_TARGET_VULKAN:
        return row->vulkan;
    case MT_TARGET_D3D12:
        return row->d3d12;
    }
    return NULL;
}

mt_vertex_format mt_vertex_format_named(const char *name) {
    for (unsigned format = 1; format <= MT_LAST_VERTEX_FORMAT; format++) {
        const mt_format_row *row = &rows[format];
        if (strcasecmp(name, row->info.name) == 0 || strcasecmp(name, row->info.alias) == 0 ||
            strcasecmp(name, row->metal) == 0) {
            return (mt_vertex_format)format;
        }
    }
    return MT_NO_FORMAT;
}
