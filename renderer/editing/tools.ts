import type { Tool } from '../shell/feature';
import { brushTools } from './brush';
import { clickTools } from './click-tools';
import { outlineTools } from './outlines';

export const editTools: Tool[] = [...brushTools, ...outlineTools, ...clickTools];
