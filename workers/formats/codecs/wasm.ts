import type loadCodec from '@cornerstonejs/codec-charls/decodewasmjs';
import { checkCodestream } from './codestream';
import type { Decoder } from './decoder';

type CodecModule = Promise<{ default: typeof loadCodec }>;

const loaded = new Map<string, Promise<Decoder>>();

async function startDecoder(className: string, module: CodecModule): Promise<Decoder> {
  const silent = (): void => undefined;
  const decoder = new (await (await module).default({ print: silent, printErr: silent }))[className]();
  return (encoded, shape) => {
    const bits = checkCodestream(encoded, shape);
    try {
      decoder.getEncodedBuffer(encoded.length).set(encoded);
      decoder.decode();

      const values = decoder.getDecodedBuffer();
      return {
        values: new Uint8Array(values.buffer, values.byteOffset, values.length),
        bits,
      };
    } catch (error) {
      // A failure may leave the module's memory in any state.
      loaded.delete(className);
      throw error;
    }
  };
}

function decoderOf(className: string, load: () => CodecModule): Promise<Decoder> {
  const decoder = loaded.get(className) ?? startDecoder(className, load());
  loaded.set(className, decoder);
  return decoder;
}

export function jpegLsDecoder(): Promise<Decoder> {
  return decoderOf('JpegLSDecoder', () => import('@cornerstonejs/codec-charls/decodewasmjs'));
}

export function jpeg2000Decoder(): Promise<Decoder> {
  return decoderOf('J2KDecoder', () => import('@cornerstonejs/codec-openjpeg/decodewasmjs'));
}

export function highThroughputDecoder(): Promise<Decoder> {
  return decoderOf('HTJ2KDecoder', () => import('@cornerstonejs/codec-openjph/wasmjs'));
}
