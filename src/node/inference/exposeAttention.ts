import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

// Field numbers from onnx.proto.
const MODEL_GRAPH = 7;
const GRAPH_NODE = 1;
const GRAPH_OUTPUT = 12;
const NODE_OUTPUT = 2;
const NODE_OPERATOR = 4;
const NODE_ATTRIBUTE = 5;
const ATTRIBUTE_GRAPH = 6;
const VALUE_NAME = 1;

export function getAttentionOutputName(layer: number): string {
  return `attention.${layer}`;
}

/**
 * Adds the cross-attention weights of `layers` to the outputs of a merged decoder. Its graph is one
 * `If` node, so they become outputs of both branches, of the node, and of the graph.
 */
export function exposeAttention(model: Uint8Array, layers: readonly number[]): Uint8Array {
  const outerNames = layers.map(getAttentionOutputName);
  const innerNames = layers.map(
    (layer) => `/model/decoder/layers.${layer}/encoder_attn/Softmax_output_0`,
  );
  const editAttribute = (attribute: Uint8Array): Uint8Array =>
    mapField(attribute, ATTRIBUTE_GRAPH, (branch) => appendGraphOutputs(branch, innerNames));
  const editNode = (node: Uint8Array): Uint8Array =>
    readOperator(node) === 'If'
      ? appendField(
          mapField(node, NODE_ATTRIBUTE, editAttribute),
          NODE_OUTPUT,
          outerNames.map(encodeString),
        )
      : node;
  return mapField(model, MODEL_GRAPH, (graph) =>
    appendGraphOutputs(mapField(graph, GRAPH_NODE, editNode), outerNames),
  );
}

function encodeString(text: string): Uint8Array {
  return Buffer.from(text);
}

function readOperator(node: Uint8Array): string {
  let operator = '';
  mapField(node, NODE_OPERATOR, (bytes) => {
    operator = Buffer.from(bytes).toString();
    return bytes;
  });
  return operator;
}

function appendGraphOutputs(graph: Uint8Array, names: readonly string[]): Uint8Array {
  const values = names.map((name) =>
    appendField(new Uint8Array(), VALUE_NAME, [encodeString(name)]),
  );
  return appendField(graph, GRAPH_OUTPUT, values);
}

function appendField(
  message: Uint8Array,
  field: number,
  values: readonly Uint8Array[],
): Uint8Array {
  const writer = new BinaryWriter().raw(message);
  values.forEach((value) => writer.tag(field, WireType.LengthDelimited).bytes(value));
  return writer.finish();
}

/** Replaces each value of the length-delimited `field`, and copies the other fields. */
function mapField(
  message: Uint8Array,
  field: number,
  convert: (value: Uint8Array) => Uint8Array,
): Uint8Array {
  const reader = new BinaryReader(message);
  const writer = new BinaryWriter();
  while (reader.pos < reader.len) {
    const [currentField, wireType] = reader.tag();
    writer.tag(currentField, wireType);
    if (currentField === field) {
      writer.bytes(convert(reader.bytes()));
    } else {
      writer.raw(reader.skip(wireType));
    }
  }
  return writer.finish();
}
