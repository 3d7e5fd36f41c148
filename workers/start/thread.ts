import { runBundle } from './bundle';
import type * as thread from '../pool/thread';

export default (runBundle('thread') as typeof thread).default;
