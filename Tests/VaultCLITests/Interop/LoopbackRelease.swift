import TestSupport
import VaultSystem
import VaultText

/// A release as the workflow makes it, served from loopback at GitHub's paths.
final class LoopbackRelease: Sendable {
    static let platforms = ["linux-x86_64", "linux-aarch64", "macos-arm64"]

    let box: Sandbox
    let version: String
    let server: LoopbackServer

    var repository: String { server.endpoint + "/owner/project" }

    /// This system's archive stands in for the other two, with a mark at its end that tells them apart.
    init() throws {
        let box = try Sandbox()
        let version = try box.shell("vault --version | cut -d' ' -f2").succeed().text.trimmed
        let assets = "/owner/project/releases/download/v\(version)/"
        server = try LoopbackServer { request in
            let name = Path.name(of: request.path)
            if request.path == "/owner/project/releases/latest/download/" + name {
                return LoopbackServer.Reply(302, headers: ["Location": assets + name])
            }
            guard request.path == assets + name, let body = try? box.read(name) else {
                return LoopbackServer.Reply(404)
            }
            return LoopbackServer.Reply(200, body: body)
        }
        self.box = box
        self.version = version
        let script = """
            [ -n "$DIST" ] || "$ROOT/.ci/dist" "$BINARY" "${DIST:=../dist}" vault
            for platform in \(Self.platforms.joined(separator: " ")); do
                archive=vault-\(version)-$platform.tar.gz
                cp "$DIST"/*.tar.gz $archive
                [ -e "$DIST/$archive" ] || echo $platform | gzip >>$archive
                sha256sum $archive >$archive.sha256
            done
            "$ROOT/.ci/release" . \(repository) v\(version)
            """
        let variables = ["ROOT": Project.root, "BINARY": Project.binary, "DIST": Variables.process["VAULT_DIST"]]
        try box.shell(script, with: variables).succeed()
    }

    func archive(for platform: String) -> String { "vault-\(version)-\(platform).tar.gz" }

    func checksum(for platform: String) throws -> String {
        String(try box.text(archive(for: platform) + ".sha256").prefix(64))
    }
}
