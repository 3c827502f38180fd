import FFT from "fft.js";

function createTransform(size: number) {
  return {
    fft: new FFT(size),
    hann: new Float64Array(size).map((_, n) => Math.sin((Math.PI * n) / size) ** 2),
    input: new Float64Array(size),
    output: new Float64Array(size * 2),
    power: new Float64Array(size / 2),
  };
}

const transforms = new Map<number, ReturnType<typeof createTransform>>();

/** Power in each frequency bin of a Hann window, until the next of its size is taken. `size` is a power of two. */
export function spectrum(samples: Int16Array, offset: number, size: number): Float64Array {
  const transform = transforms.get(size) ?? createTransform(size);
  transforms.set(size, transform);
  const { fft, hann, input, output, power } = transform;
  const count = Math.max(0, Math.min(size, samples.length - offset));
  for (let n = 0; n < count; n++) input[n] = (samples[offset + n] ?? 0) * (hann[n] ?? 0);
  input.fill(0, count);
  fft.realTransform(output, input);
  for (let bin = 0; bin < power.length; bin++) {
    const real = output[2 * bin] ?? 0;
    const imaginary = output[2 * bin + 1] ?? 0;
    power[bin] = real * real + imaginary * imaginary;
  }
  return power;
}
