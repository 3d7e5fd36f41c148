import type { Socket } from 'node:net';
import { Writable } from 'node:stream';
import { sum } from 'd3-array';
import { log as dcmjsLog } from 'dcmjs';
import { Dataset, Implementation, log, responses, Scp } from 'dcmjs-dimse';
import type { association, requests } from 'dcmjs-dimse';
import { IMPLEMENTATION, encodeDataSet, encodeFileHeader } from '../../writing/encode';
import { reusedBuffer } from '../../../scans/bytes';
import { LARGEST_INSTANCE_BYTES, tooLargeError } from '../archive';
import type { Receiver } from '../archive';
import { archiveError, explainConnectionError, stalledError } from '../connection';
import type { Endpoint } from '../connection';
import { STATUS } from '../statuses';

// These would print values from data sets.
for (const logger of [log, dcmjsLog, dcmjsLog.getLogger('validation.dcmjs')]) logger.disableAll(false);
Implementation.setImplementationClassUid(IMPLEMENTATION.uid);
Implementation.setImplementationVersion(IMPLEMENTATION.name);

/** Sent byte for byte. The library would decode and encode it again, which changes long decimals and character sets. */
export class EncodedDataSet extends Dataset {
  constructor(
    private readonly bytes: Buffer,
    transferSyntax: string,
  ) {
    super({}, transferSyntax);
  }

  override getDenaturalizedDataset(): Buffer {
    return this.bytes;
  }
}

/** For the reply to each instance, since the library's encoder allocates megabytes for every command. */
class QuickCommand extends Dataset {
  override getDenaturalizedCommandDataset(): Buffer {
    const rest = Buffer.concat(encodeDataSet(this.getElements(), 'implicit'));
    return Buffer.concat([...encodeDataSet({ CommandGroupLength: rest.length }, 'implicit'), rest]);
  }
}

/**
 * One connection with the archive, opened by either side. It builds on the library's `Scp`, since its `Client` takes no
 * socket and gives no instance undecoded.
 */
export class Link extends Scp {
  /** Takes the instances that the archive stores over this connection. */
  receive: Receiver = (_file, acknowledge) => acknowledge?.(false);
  /** The last thing to send if the connection is given up. */
  beforeAbort?: () => void;
  /** The library's buffer for the message that is arriving. */
  declare private dimseStream?: { toBuffer: () => Buffer };
  private arriving: Buffer[] = [];
  private readonly fileBuffer = reusedBuffer();
  private readonly ending = new AbortController();

  constructor(
    readonly connection: Socket,
    protected readonly endpoint: Endpoint,
  ) {
    // Only silence counts as a stall: the library's other clocks would end a large transfer on a slow line.
    const connectTimeout = 1000 * endpoint.access.timeoutSeconds;
    super(connection, { connectTimeout, associationTimeout: Infinity, pduTimeout: Infinity });
    // Each instance waits for a short reply, which Nagle's algorithm would hold back.
    connection.setNoDelay(true);
    connection.prependListener('timeout', () => this.fail(stalledError(endpoint)));
    connection.prependListener('error', (error) => this.fail(explainConnectionError(error, endpoint)));
    connection.prependListener('close', () => this.fail(archiveError(endpoint, 'dropped the connection')));
    this.on('networkError', () =>
      this.fail(archiveError(endpoint, 'did not answer in DICOM. Check the port, and whether it needs dicoms://')),
    );
  }

  /** Ends the connection, and with it every wait. Only the first cause counts. */
  fail(cause: unknown): void {
    if (this.ending.signal.aborted) return;
    this.ending.abort(cause);
    this.beforeAbort?.();
    this.sendAbort();
    this.close();
  }

  /** Waits until `start` calls back, or the connection ends. */
  until<Value>(start: (resolve: (value: Value) => void) => void): Promise<Value> {
    const { signal } = this.ending;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const onEnd = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', onEnd);
      start((value) => {
        signal.removeEventListener('abort', onEnd);
        resolve(value);
      });
    });
  }

  /** Sends a request and gives its final response. `onPending` gets the data set of each earlier one. */
  exchange(request: requests.Request, onPending?: (dataSet: Buffer) => void): Promise<responses.Response> {
    return this.until((resolve) => {
      request.on('response', (response: responses.Response) => {
        const dataSet = response.hasDataset() ? this.dimseStream?.toBuffer() : undefined;
        // The library keeps a response that has no data set, and would parse it again with every later one.
        this.dimseStream = undefined;
        // It would also take this status for a final one.
        if (response.getStatus() === STATUS.pendingWithWarning) response.setStatus(STATUS.pending);
        try {
          if (response.getStatus() !== STATUS.pending) resolve(response);
          else if (dataSet) onPending?.(dataSet);
        } catch (error) {
          this.fail(error);
        }
      });
      this.sendRequests(request);
    });
  }

  override createStoreWritableStream(
    context: association.PresentationContext,
    request: requests.CStoreRequest,
  ): Writable {
    const header = encodeFileHeader({
      sopClassUid: context.getAbstractSyntaxUid(),
      sopInstanceUid: request.getAffectedSopInstanceUid(),
      transferSyntax: context.getAcceptedTransferSyntaxUid() ?? '',
    });
    const pieces = (this.arriving = [header]);
    let length = header.length;
    return new Writable({
      // The library loses the order of fragments if it is asked to wait.
      highWaterMark: LARGEST_INSTANCE_BYTES,
      write: (piece: Buffer, _encoding, done) => {
        length += piece.length;
        if (length > LARGEST_INSTANCE_BYTES) this.fail(tooLargeError());
        else pieces.push(piece);
        done();
      },
    });
  }

  override createDatasetFromStoreWritableStream(
    _stream: Writable,
    _context: association.PresentationContext,
    done: (dataSet: Dataset) => void,
  ): void {
    if (!this.ending.signal.aborted) done(new Dataset());
  }

  override cStoreRequest(request: requests.CStoreRequest, reply: (response: responses.CStoreResponse) => void): void {
    const response = responses.CStoreResponse.fromRequest(request);
    response.setCommandDataset(new QuickCommand(response.getCommandDataset().getElements()));
    const pieces = this.arriving.splice(0);
    const file = this.fileBuffer(sum(pieces, ({ length }) => length));
    pieces.reduce((offset, piece) => offset + piece.copy(file, offset), 0);
    try {
      this.receive(file, (wasAskedFor) => {
        response.setStatus(wasAskedFor ? STATUS.success : STATUS.notAuthorised);
        reply(response);
      });
    } catch (error) {
      this.fail(error);
    }
  }

  override abort(): void {
    this.ending.abort(archiveError(this.endpoint, 'aborted the association. It may not allow Ostium to do this'));
  }
}
