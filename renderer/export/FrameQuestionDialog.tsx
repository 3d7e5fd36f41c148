import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useFrameQuestion } from './import-contours';

export function FrameQuestionDialog(): ReactNode {
  const question = useFrameQuestion((state) => state.question);
  return (
    <Modal
      opened={question !== null}
      onClose={() => question?.answer(false)}
      title="These contours belong to another scan"
    >
      <Stack>
        <Text size="sm">
          The file is in another frame of reference than the open scan. Unless you know that the two share their
          coordinates, its contours will lie in the wrong place.
        </Text>
        <Group justify="flex-end">
          <Button variant="default" onClick={() => question?.answer(true)}>
            Overlay anyway
          </Button>
          <Button data-autofocus onClick={() => question?.answer(false)}>
            Cancel
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
