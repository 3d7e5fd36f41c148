#!/usr/bin/env node
import { runBundle } from './bundle';

runBundle('cli');
