import CCurl
import VaultBroker
import VaultLibc
import VaultRemote
import VaultSystem
import VaultText

/// A connection to an allowed host, whose bytes pass unread.
struct Tunnel {
    private let server: File
    /// libcurl ends the connection with this.
    private let handle: Transport.Handle

    /// With `onlyIfPublic` the name is looked up once, and the connection goes to an address that was judged.
    init(to target: HostAndPort, onlyIfPublic: Bool, over transport: Transport) throws(Refusal) {
        var code = CURLE_COULDNT_RESOLVE_HOST
        for host in onlyIfPublic ? try Self.publicAddresses(of: target) : [target.host] {
            let origin = "http://\(host):\(target.port)"
            let isLoopback = (try? Endpoint(origin).isLoopback) == true
            let handle = try transport.handle(for: origin, isLoopback: isLoopback, reusing: false)
            set_number(handle.raw, CURLOPT_CONNECT_ONLY, 1)
            code = curl_easy_perform(handle.raw)
            guard code == CURLE_OK, case let copy = dup(active_socket(handle.raw)), copy != -1,
                let server = try? File(owning: copy, name: target.text)
            else { continue }
            _ = fcntl(copy, F_SETFL, 0)
            (self.server, self.handle) = (server, handle)
            return
        }
        throw Transport.refusal(code, from: target.text)
    }

    /// Returns when both directions have ended.
    func join(_ client: File, startingWith early: Bytes) {
        guard (try? server.write(early)) != nil, let done = try? File.pipe() else { return }
        let sendOn: @Sendable () -> Void = { [server] in
            Self.copy(from: client, to: server)
            try? done.writer.write([1])
        }
        guard (try? Workers.detach(sendOn)) != nil else { return }
        Self.copy(from: server, to: client)
        _ = try? done.reader.read(atMost: 1)
        withExtendedLifetime(handle) {}
    }

    private static func copy(from source: File, to target: File) {
        let chunk = UnsafeMutableRawBufferPointer.allocate(byteCount: 64 << 10, alignment: 1)
        defer { chunk.deallocate() }
        do {
            while case let count = try source.read(into: chunk), count > 0 {
                try target.write(UnsafeRawBufferPointer(rebasing: chunk[..<count]))
            }
            shutdown(target.descriptor, Int32(SHUT_WR))
        } catch {
            for end in [source, target] { shutdown(end.descriptor, Int32(SHUT_RDWR)) }
        }
    }

    /// As a URL holds them.
    private static func publicAddresses(of target: HostAndPort) throws(Refusal) -> [String] {
        var hints = addrinfo()
        hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
        var list: UnsafeMutablePointer<addrinfo>?
        guard getaddrinfo(target.host.filter { $0 != "[" && $0 != "]" }, nil, &hints, &list) == 0, let list else {
            return []
        }
        defer { freeaddrinfo(list) }
        let own = ownAddresses()
        let found = sequence(first: list) { $0.pointee.ai_next }.compactMap { bytes(of: $0.pointee.ai_addr) }
            .filter { PublicAddress.includes($0, own: own) }
        guard !found.isEmpty else {
            throw Refusal(403, "\(target.host) has no public address, so no wildcard opens it; \(target.option) does")
        }
        return found.map { address in
            var text = [CChar](repeating: 0, count: Int(INET6_ADDRSTRLEN))
            inet_ntop(address.count == 4 ? AF_INET : AF_INET6, address, &text, socklen_t(text.count))
            let host = String(decoding: text.prefix { $0 != 0 }.map(UInt8.init), as: UTF8.self)
            return address.count == 4 ? host : "[\(host)]"
        }
    }

    private static func ownAddresses() -> [Bytes] {
        var list: UnsafeMutablePointer<ifaddrs>?
        guard getifaddrs(&list) == 0, let list else { return [] }
        defer { freeifaddrs(list) }
        return sequence(first: list) { $0.pointee.ifa_next }.compactMap { bytes(of: $0.pointee.ifa_addr) }
    }

    private static func bytes(of address: UnsafeMutablePointer<sockaddr>?) -> Bytes? {
        guard let address else { return nil }
        let raw = UnsafeRawPointer(address)
        switch Int32(address.pointee.sa_family) {
        case AF_INET: return withUnsafeBytes(of: raw.loadUnaligned(as: sockaddr_in.self).sin_addr) { Bytes($0) }
        case AF_INET6: return withUnsafeBytes(of: raw.loadUnaligned(as: sockaddr_in6.self).sin6_addr) { Bytes($0) }
        default: return nil
        }
    }
}
