import { Button, NativeSelect, NumberInput, SimpleGrid } from '@mantine/core';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import type { SegmentationSettings } from '../../core/vessels/segmentation';
import { SEGMENTATION_DEFAULTS } from '../../core/vessels/segmentation-choices';
import { changeSettings, useSegmenting } from './segmenting-state';

const CHOICES = {
  method: {
    adaptive: 'Adaptive: needs no settings',
    losp: "LOSP: the paper's orientation prior",
    ml: 'ML: intensity alone',
    mll: 'MLL: intensity and plain smoothing',
  },
  mixture: {
    '': 'The better fit',
    'gaussian-uniform': 'Gaussian and uniform',
    'maxwell-gaussian-uniform': 'Maxwell, Gaussian and uniform',
  },
  orientation: { tensor: 'Quadrature-filter tensor', hessian: 'Hessian' },
};

function Choice({ name, label }: { name: keyof typeof CHOICES; label: string }): ReactNode {
  const value = useSegmenting((state) => state.settings[name]);
  const data = Object.entries(CHOICES[name]).map(([choice, text]) => ({ value: choice, label: text }));
  return (
    <NativeSelect
      label={label}
      data={data}
      value={value ?? ''}
      onChange={({ target }) => changeSettings({ [name]: target.value || undefined })}
    />
  );
}

/** An empty field, or a value that the method cannot take, means the default. */
function Parameter({ name, label }: { name: 'sigmaG' | 'sigmaH' | 'beta1' | 'beta2'; label: string }): ReactNode {
  const fallback = (SEGMENTATION_DEFAULTS as SegmentationSettings)[name];
  const change = (typed: string | number): void => {
    const value = parseFloat(String(typed));
    changeSettings({ [name]: value > 0 || (value === 0 && fallback === undefined) ? value : fallback });
  };
  return (
    <NumberInput
      label={label}
      placeholder={String(fallback ?? 'From the data')}
      defaultValue={useSegmenting.getState().settings[name]}
      min={0}
      step={0.1}
      allowNegative={false}
      allowedDecimalSeparators={['.', ',']}
      onChange={change}
    />
  );
}

export function AdvancedSettings(): ReactNode {
  const method = useSegmenting((state) => state.settings.method);
  const [isOpen, setIsOpen] = useState(method !== SEGMENTATION_DEFAULTS.method);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  // Not `aria-expanded`, by which the window knows a control that keeps the keys to itself.
  return (
    <>
      <Button
        variant="subtle"
        color="gray"
        size="compact-xs"
        mr="auto"
        pl={0}
        leftSection={<Chevron size={14} />}
        aria-pressed={isOpen}
        onClick={() => setIsOpen(!isOpen)}
      >
        Advanced
      </Button>
      {isOpen && <Choice name="method" label="Method" />}
      {isOpen && method !== 'adaptive' && <Choice name="mixture" label="Mixture" />}
      {isOpen && method === 'mll' && <Parameter name="beta1" label="β, smoothness" />}
      {isOpen && method === 'losp' && (
        <>
          <Choice name="orientation" label="Orientation" />
          <SimpleGrid cols={2} spacing="xs">
            <Parameter name="beta1" label="β₁, along lines" />
            <Parameter name="beta2" label="β₂, along planes" />
            <Parameter name="sigmaG" label="σg, reach" />
            <Parameter name="sigmaH" label="σh, tolerance" />
          </SimpleGrid>
        </>
      )}
    </>
  );
}
