import { NumberInput } from '@mantine/core';
import type { NumberInputProps } from '@mantine/core';
import { useState } from 'react';
import type { ReactNode } from 'react';

interface NumberFieldProps extends Omit<NumberInputProps, 'value' | 'onChange'> {
  value: number;
  onChange: (value: number) => void;
}

/** A number that is always valid: what is half typed stays in the field until it is a number within the limits. */
export function NumberField({
  value,
  onChange,
  min = -Infinity,
  max = Infinity,
  ...props
}: NumberFieldProps): ReactNode {
  const [typed, setTyped] = useState<string | number>();
  return (
    <NumberInput
      value={typed ?? value}
      min={min}
      max={max}
      decimalScale={2}
      allowedDecimalSeparators={['.', ',']}
      hideControls
      onChange={(text) => {
        setTyped(text);
        const number = Number.parseFloat(String(text));
        if (number >= min && number <= max) onChange(number);
      }}
      onBlur={() => setTyped(undefined)}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
      {...props}
    />
  );
}
