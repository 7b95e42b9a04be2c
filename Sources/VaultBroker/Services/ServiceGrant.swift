import VaultCrypto
import VaultRemote
import VaultText

/// A bound secret, and the stand-in under which the command may use it.
package struct ServiceGrant: Sendable {
    package let entry: String
    package let binding: ServiceBinding
    let secret: String
    package let standIn: String
    /// Where it is offered inside. Secrets for the same address share one.
    package let port: UInt16

    /// Nil for a value that no header can hold, or that is too short to be found in a reply.
    package init?(entry: String, binding: ServiceBinding, secret: Bytes, standIn: String, port: UInt16) {
        let text = String(decoding: secret, as: UTF8.self).trimmed
        guard (6...16384).contains(text.utf8.count), text.utf8.allSatisfy({ $0 >= .space && $0 < .delete }) else {
            return nil
        }
        (self.entry, self.binding, self.secret, self.standIn, self.port) = (entry, binding, text, standIn, port)
    }

    /// What the URL variables hold.
    package var insideURL: String { "http://127.0.0.1:\(port)" + binding.endpoint.basePath }

    func isPresented(in request: RequestHead) -> Bool {
        request.headers.contains { header in
            let mayHoldIt =
                header.name == "authorization" || header.name == "x-api-key"
                || binding.addresses.contains { $0.header.name == header.name }
            return mayHoldIt && holdsStandIn(header.value)
        }
    }

    /// The client's `Host` only chooses among the binding's own addresses.
    func address(for request: RequestHead) -> ServiceBinding.Address? {
        if request.authority == "127.0.0.1:\(port)" || request.authority == "localhost:\(port)" {
            return binding.addresses[0]
        }
        return binding.addresses.first { $0.endpoint.authority == request.authority }
    }

    func forwarding(_ request: RequestHead) throws(Refusal) -> Forwarding {
        let bound = "'\(entry)' is bound to \(binding.endpoint.origin)\(binding.endpoint.basePath)"
        let cure = "`vault set \(ShellQuoting.word(entry)) --service URL` changes that"
        guard let address = address(for: request) else { throw .forbidden("\(bound), not to that host; \(cure)") }
        guard let path = URLPath.decoded(request.path), !URLPath.mayClimb(path) else {
            throw .forbidden("the path has a malformed escape, or a part that may stand for . or ..")
        }
        guard (request.path + "/").utf8.starts(with: (address.endpoint.basePath + "/").utf8) else {
            throw .forbidden("\(bound), and the path is not below it; \(cure)")
        }
        guard request.method != "TRACE", request.method != "TRACK" else {
            throw .forbidden("\(request.method) would send the secret back")
        }
        guard request["upgrade"]?.lowercased() != "websocket" else {
            throw Refusal(501, "a WebSocket cannot carry a bound secret; it needs --pass VAR and --allow HOST")
        }
        let dropped = request.connectionOptions + [address.header.name]
        let kept = request.headers.filter {
            // Some servers read an underscore as a dash.
            let name = String($0.name.map { $0 == "_" ? "-" : $0 })
            return Self.isPassedOn(name) && !dropped.contains(name) && !dropped.contains($0.name)
                && !holdsStandIn($0.value)
        }
        let credential = address.header.value(for: secret)
        return Forwarding(
            entry: entry, endpoint: address.endpoint, target: request.path + (request.query.map { "?" + $0 } ?? ""),
            headers: kept + [(address.header.name, credential)], replyBody: .unpacked,
            insideOrigin: "http://" + request.authority)
    }

    private func holdsStandIn(_ value: String) -> Bool {
        let bytes = Bytes(value.utf8)
        let isBasic = bytes.prefix(6).map(\.asciiLowercased).elementsEqual("basic ".utf8)
        let login = isBasic ? Base64.decode(Bytes(bytes.dropFirst(6))) : nil
        return [bytes, login ?? []].contains {
            $0.count >= standIn.utf8.count && $0.firstRange(of: standIn.utf8) != nil
        }
    }

    private static func isPassedOn(_ name: String) -> Bool {
        switch name {
        case "authorization", "x-api-key": false
        // With these, a reply could hold the secret packed or in pieces.
        case "accept-encoding", "accept-charset", "range", "if-range", "request-range": false
        // Some servers route by these, in place of the real host, path and method.
        case "forwarded", "x-host", "x-rewrite-url", "x-http-host-override", "x-http-method-override", "x-http-method",
            "x-method-override":
            false
        default:
            !RequestHead.isAboutConnection(name) && !name.hasPrefix("x-forwarded-") && !name.hasPrefix("x-original-")
        }
    }
}
