import VaultLibc
import VaultText

/// Stands between a child and this process's standard output and error. For a process with one thread.
package final class OutputRelay {
    /// Appends what is to be written for a chunk of one stream. An empty chunk is the stream's end.
    package typealias Filter = (_ chunk: UnsafeRawBufferPointer, _ output: inout Bytes) -> Void

    private struct Stream {
        let source: File
        let target: File
        let filter: Filter
    }

    private static let chunkSize = 256 << 10

    private let child: Int32
    /// Turns readable when the child changes state.
    private let childEvents: (reader: File, writer: File)
    private var streams: [Stream]
    private let chunk = UnsafeMutableRawBufferPointer.allocate(byteCount: chunkSize, alignment: 1)
    private var output = Bytes()
    /// The first write that failed, other than to a closed pipe.
    package private(set) var failure: SystemError?

    private init(child: Int32, childEvents: (reader: File, writer: File), streams: [Stream]) {
        self.child = child
        self.childEvents = childEvents
        self.streams = streams
    }

    deinit { chunk.deallocate() }

    /// Splits the process in two. The child gets nil, and its output goes to the parent's relay: through a
    /// pseudo-terminal where it would have gone to a terminal.
    package static func fork(makeFilter: () -> Filter) throws(SystemError) -> OutputRelay? {
        var streams: [Stream] = []
        var writers: [(writer: File, descriptor: Int32)] = []
        for target in [File.standardOutput, File.standardError] {
            guard let status = try? target.status() else { continue }
            // One stream for both keeps their order where they lead to the same place.
            if let first = writers.first, try streams[0].target.status().isSameFile(as: status) {
                writers.append((first.writer, target.descriptor))
                continue
            }
            let (reader, writer) = try channel(like: target)
            streams.append(Stream(source: reader, target: target, filter: makeFilter()))
            writers.append((writer, target.descriptor))
        }
        let events = try File.pipe()
        let child = try systemCall("start", "the command") { shim_fork_relayed(events.writer.descriptor) }
        guard child == 0 else { return OutputRelay(child: child, childEvents: events, streams: streams) }
        for (writer, descriptor) in writers {
            try systemCall("redirect", "the command's output") { dup2(writer.descriptor, descriptor) }
        }
        return nil
    }

    private static func channel(like target: File) throws(SystemError) -> (reader: File, writer: File) {
        var ends: [Int32] = [0, 0]
        if shim_pseudo_terminal(target.descriptor, &ends) == 0 {
            return (try File(owning: ends[0], name: "a terminal"), try File(owning: ends[1], name: "a terminal"))
        }
        let pipe = try File.pipe()
        shim_widen_pipe(pipe.writer.descriptor, Int32(chunkSize))
        return pipe
    }

    /// Relays until the child has ended and its output is through.
    package func wait() throws(SystemError) -> ChildProcess.Ending {
        // Held open here, a pipe's writer would not notice that the child has closed it.
        close(STDIN_FILENO)
        var status: Int32 = 0
        while try systemCall("wait for", "the command", { waitpid(child, &status, WNOHANG) }) == 0 {
            while try !relay(timeout: nil).childChanged {}
        }
        shim_stop_forwarding()
        // The child can have left no more than a full buffer, and a terminal gives that up 4 KiB at a time.
        for _ in 0..<256 where !streams.isEmpty {
            guard try relay(timeout: 0).wasBusy else { break }
        }
        // What the child started may still write. A copy of this process serves it, so the caller need not wait.
        if !streams.isEmpty, case let copy = shim_fork(), copy <= 0 {
            while !streams.isEmpty { _ = try relay(timeout: nil) }
            if copy == 0 { CurrentProcess.exit(0) }
        }
        return ChildProcess.Ending(waitStatus: status)
    }

    /// Passes on one chunk of each stream that has one.
    private func relay(timeout: Int?) throws(SystemError) -> (wasBusy: Bool, childChanged: Bool) {
        let ready = try File.readable(streams.map(\.source) + [childEvents.reader], withinMilliseconds: timeout)
        for index in streams.indices.reversed() where ready[index] {
            // Closing our end gives the child the closed pipe that it would have met without us.
            if !pass(streams[index]) { streams.remove(at: index) }
        }
        let childChanged = ready.last == true
        if childChanged { _ = try childEvents.reader.read(into: chunk) }
        return (ready.contains(true), childChanged)
    }

    /// Whether the stream goes on. A pseudo-terminal reports its end as an error.
    private func pass(_ stream: Stream) -> Bool {
        let count = (try? stream.source.read(into: chunk)) ?? 0
        output.removeAll(keepingCapacity: true)
        stream.filter(UnsafeRawBufferPointer(rebasing: chunk[..<count]), &output)
        do {
            try stream.target.write(output)
        } catch {
            if !error.isClosedPipe, failure == nil { failure = error }
            return false
        }
        return count > 0
    }
}
