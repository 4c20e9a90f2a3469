"""A real kube-apiserver on etcd, with no controllers and no nodes. Pods are run here as local processes."""

import base64
import json
import secrets
import ssl
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from sevwatch.model.time import rfc3339
from tests.deploy.containers import Containers, answers, image_entrypoint, image_environment
from tests.deploy.programs import ROOT, program, run
from tests.support.services import eventually, free_port
from tests.support.tls import self_signed

CHART = ROOT / "helm"
_CUSTOM = {
    "ServiceMonitor": "monitoring.coreos.com/v1",
    "PrometheusRule": "monitoring.coreos.com/v1",
    "ScaledObject": "keda.sh/v1alpha1",
}


class Kubernetes(Containers):
    def start(self):
        client, peer, port = (f"127.0.0.1:{free_port()}" for _ in range(3))
        certificate, key = self_signed(self.folder)
        token, tokens = secrets.token_hex(16), self.folder / "tokens.csv"
        tokens.write_text(f"{token},tester,1,system:masters\n")
        etcd = {
            "data-dir": "/data/etcd",
            "listen-client-urls": f"http://{client}",
            "advertise-client-urls": f"http://{client}",
            "listen-peer-urls": f"http://{peer}",
            "initial-advertise-peer-urls": f"http://{peer}",
            "initial-cluster": f"default=http://{peer}",
        }
        flags = {
            "etcd-servers": f"http://{client}",
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": port.rpartition(":")[2],
            "endpoint-reconciler-type": "none",
            "tls-cert-file": certificate,
            "tls-private-key-file": key,
            "token-auth-file": tokens,
            "authorization-mode": "RBAC",
            "service-account-issuer": "sevwatch-tests",
            "service-account-key-file": key,
            "service-account-signing-key-file": key,
            "service-cluster-ip-range": "10.96.0.0/24",
            # No controller makes a namespace's default account.
            "disable-admission-plugins": "ServiceAccount",
        }
        for name, own in (("etcd", etcd), ("kube-apiserver", flags)):
            server = self.create(name)
            server.start([program(name), *(f"--{flag}={value}" for flag, value in own.items())])
        self.http = self.enter_context(
            httpx.Client(
                base_url=f"https://{port}",
                headers={"Authorization": f"Bearer {token}"},
                verify=ssl.create_default_context(cafile=certificate),
                trust_env=False,
                timeout=60,
            )
        )
        server.wait_until(lambda: answers(self.http, "/readyz"))
        config = {
            "clusters": [
                {
                    "name": "local",
                    "cluster": {"server": f"https://{port}", "certificate-authority": str(certificate)},
                }
            ],
            "users": [{"name": "tester", "user": {"token": token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "tester"}}],
            "current-context": "local",
        }
        (self.folder / ".kube").mkdir()
        (self.folder / ".kube/config").write_text(json.dumps(config))
        (self.folder / ".kube/config").chmod(0o600)
        for kind, version in _CUSTOM.items():
            self._define(kind, *version.split("/"))

    def _define(self, kind, group, version):
        """The operators' kinds, without their schemas."""
        plural, anything = (
            f"{kind.lower()}s",
            {"type": "object", "x-kubernetes-preserve-unknown-fields": True},
        )
        served = {"name": version, "served": True, "storage": True, "schema": {"openAPIV3Schema": anything}}
        spec = {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [served],
        }
        definition = {"metadata": {"name": f"{plural}.{group}"}, "spec": spec}
        self.http.post(
            "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", json=definition
        ).raise_for_status()
        eventually(lambda: answers(self.http, f"/apis/{group}/{version}/{plural}"))


class Namespace(Containers):
    """It admits only pods that meet Kubernetes' restricted standard. The release is named sevwatch."""

    def __init__(self, kubernetes, name):
        super().__init__(kubernetes.folder / name)
        self.name, self._kubernetes, self._started = name, kubernetes, 0
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        kubernetes.http.post(
            "/api/v1/namespaces", json={"metadata": {"name": name, "labels": labels}}
        ).raise_for_status()

    def call(self, tool, *arguments, **keys):
        return run(tool, "--namespace", self.name, *arguments, home=self._kubernetes.folder, **keys)

    def get(self, *what):
        found = self.call("kubectl", "get", *what, "--output", "json").stdout
        return json.loads(found)

    def add_secret(self, name, **data):
        secret = {"metadata": {"name": name}, "stringData": data}
        self._kubernetes.http.post(f"/api/v1/namespaces/{self.name}/secrets", json=secret).raise_for_status()

    def secret(self, name):
        data = self._core("secrets", name)["data"]
        return {key: base64.b64decode(value).decode() for key, value in data.items()}

    def install(self, values):
        """Install or upgrade, running the hook's job as a controller would. Returns what the job printed."""
        jobs, printed = f"/apis/batch/v1/namespaces/{self.name}/jobs", []
        http, arguments = self._kubernetes.http, ("upgrade", "--install", "sevwatch", CHART, "--values", "-")
        with ThreadPoolExecutor(1) as pool:
            helm = pool.submit(self.call, "helm", *arguments, stdin=json.dumps(values))
            if waiting := eventually(lambda: http.get(jobs).json()["items"] or (helm.done() and [None]))[0]:
                container = self.start_pod(waiting)
                code = container.process.wait(200)
                printed = container.log.read_text().splitlines()
                self._finish(f"{jobs}/{waiting['metadata']['name']}", failed=code != 0)
                assert code == 0, printed
            helm.result()
        return printed

    def start_pod(self, workload, addresses=None):
        pod = workload["spec"]["template"] | {"metadata": {"name": "trial"}}
        admitted = self._kubernetes.http.post(f"/api/v1/namespaces/{self.name}/pods?dryRun=All", json=pod)
        assert admitted.status_code == 201, admitted.text
        [described], volumes = pod["spec"]["containers"], {v["name"]: v for v in pod["spec"]["volumes"]}
        self._started += 1
        name = f"{described['name']}-{self._started}"
        mounts = {m["mountPath"]: self._volume(name, volumes[m["name"]]) for m in described["volumeMounts"]}
        container = self.create(name, image_environment() | self._environment(described), mounts, addresses)
        container.start([*image_entrypoint(), *described["args"]])
        return container

    def run_deployment(self, component, token=None):
        """One pod, once its probes pass, with a client for it."""
        deployment, port = self.get("deployment", f"sevwatch-{component}"), free_port()
        [described] = deployment["spec"]["template"]["spec"]["containers"]
        ports = {each["name"]: str(each["containerPort"]) for each in described["ports"]}
        container, client = self.start_pod(deployment, {ports["http"]: port}), self.client(port)
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            asked = described[probe]["httpGet"]
            assert asked["port"] == "http"
            # The kubelet names the pod by its own address.
            container.wait_until(
                lambda path=asked["path"]: answers(client, path, headers={"Host": "10.244.0.7"})
            )
        return container, self.client(port, token)

    def _environment(self, container):
        found = {}
        for source in container.get("envFrom", []):
            found |= self.secret(source["secretRef"]["name"])
        for variable in container["env"]:
            if "value" in variable:
                found[variable["name"]] = variable["value"].replace("$$", "$")
                continue
            wanted = variable["valueFrom"]["secretKeyRef"]
            held = self.secret(wanted["name"])
            if wanted["key"] in held or not wanted.get("optional"):
                found[variable["name"]] = held[wanted["key"]]
        return found

    def _volume(self, pod, volume):
        folder, files = self.folder / "volumes" / pod / volume["name"], {}
        if claim := volume.get("persistentVolumeClaim"):
            folder = (
                self.folder
                / "claims"
                / self._core("persistentvolumeclaims", claim["claimName"])["metadata"]["uid"]
            )
        elif "configMap" in volume:
            files = self._core("configmaps", volume["configMap"]["name"])["data"]
        elif "secret" in volume:
            files = self.secret(volume["secret"]["secretName"])
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text)
        return folder

    def _core(self, kind, name):
        return (
            self._kubernetes.http.get(f"/api/v1/namespaces/{self.name}/{kind}/{name}")
            .raise_for_status()
            .json()
        )

    def _finish(self, job, failed):
        now = rfc3339(int(time.time()))
        conditions = ("FailureTarget", "Failed") if failed else ("SuccessCriteriaMet", "Complete")
        status = {"startTime": now, "conditions": [{"type": kind, "status": "True"} for kind in conditions]}
        status |= {"failed": 1} if failed else {"succeeded": 1, "completionTime": now}
        headers = {"Content-Type": "application/merge-patch+json"}
        self._kubernetes.http.patch(
            f"{job}/status", json={"status": status}, headers=headers
        ).raise_for_status()
